// Quotes a word for each of the two shells that commands are written for.

export function posixWord(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** PowerShell reads curly quotes as quotes too. */
export function powershellWord(word: string): string {
  return `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}
