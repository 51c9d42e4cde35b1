/** `from` is a real folder, and `to` is its copy. */
export interface Move {
  from: string;
  to: string;
}

/** The ways in which a command or a makefile names the home folder. */
export const HOME_WORDS: readonly string[] = ["~", "$HOME", `$\{HOME}`, '"$HOME"', "$(HOME)"];
const PLAIN_IN_SHELL = /[\p{L}\p{N}_@%+=:,./~-]/u;

/** Rewrites each path into a real folder so that it points into the copy. */
export function repoint(text: string, moves: Move | readonly Move[]): string {
  return replacePaths(text, [moves].flat(), ({ to }) => to);
}

/** The same for a shell command, where the copy's path may need quoting that the real one did not. */
export function repointCommand(command: string, moves: Move | readonly Move[]): string {
  const spellings = [moves].flat().flatMap(({ from, to }) => [from, asWord(from)].map((each) => ({ from: each, to })));
  return replacePaths(command, spellings, ({ to }, before) => (isInQuotes(before) ? to : asWord(to)));
}

function replacePaths(text: string, moves: Move[], replace: (move: Move, before: string) => string): string {
  const named = moves.filter(({ from }) => text.includes(from)).sort((a, b) => b.from.length - a.from.length);
  if (named.length === 0) return text;
  const paths = named.map(({ from }) => from.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("|");
  // A path may also follow a URL's slashes, as in `sqlite:////home/me/app/dev.db`.
  const pattern = new RegExp(`(?:(?<![\\w./-])|(?<=:/{2,3}))(?:${paths})(?![\\w.-])`, "g");
  return text.replace(pattern, (path, at: number) =>
    replace(named.find(({ from }) => from === path) as Move, text.slice(0, at)),
  );
}

function isInQuotes(before: string): boolean {
  return /["']/.test(before.replace(/"[^"]*"|'[^']*'|\\["']/g, ""));
}

function asWord(path: string): string {
  if (process.platform === "win32") return /[\s&()^]/.test(path) ? `"${path}"` : path;
  return [...path].map((letter) => (PLAIN_IN_SHELL.test(letter) ? letter : `\\${letter}`)).join("");
}
