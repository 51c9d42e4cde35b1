/**
 * A build script is a program, so all of it is protected, except that its lists of dependencies and source files may
 * grow and change versions. `lists` finds the text of those.
 */
export function restoreBuildScript(
  lists: RegExp | ((text: string) => string[]),
): (original: string, current: string) => string | null {
  const read = (text: string): { rest: string; words: string[] } => {
    const found: string[] = typeof lists === "function" ? lists(text) : (text.match(lists) ?? []);
    const rest = found.reduce((left, list) => left.replace(list, ""), text);
    return { rest, words: found.join(" ").match(/[a-z][\w./-]*/gi) ?? [] };
  };
  return (original, current) => {
    const [had, has] = [read(original), read(current)];
    const onlyGrew = sameText(had.rest, has.rest) && had.words.every((word) => has.words.includes(word));
    return onlyGrew || original === "" ? null : original;
  };
}

export function sameText(one = "", other = ""): boolean {
  return one.replace(/\s/g, "") === other.replace(/\s/g, "");
}
