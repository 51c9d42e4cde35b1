// Words for the two shells that Copilot runs hooks with.

export function posixWord(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** PowerShell reads curly quotes as quotes too. */
export function powershellWord(word: string): string {
  return `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}
