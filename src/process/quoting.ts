// Quotes a word for each of the two shells that commands are written for.

export function posixWord(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** PowerShell reads curly quotes as quotes too. */
export function powershellWord(word: string): string {
  return `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

/** A command for a person to paste into this platform's shell. Only the words that need it are quoted. */
export function commandLine(words: readonly string[]): string {
  const quote = process.platform === "win32" ? powershellWord : posixWord;
  return words.map((word) => (/^[\w./-][\w./:=-]*$/.test(word) ? word : quote(word))).join(" ");
}
