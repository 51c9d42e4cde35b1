/** The items of `after` beyond those of `before`; null unless all of `before` is still there, in order. */
export function insertions(before: readonly string[], after: readonly string[]): string[] | null {
  let at = 0;
  const inserted: string[] = [];
  for (const item of after) {
    if (item === before[at]) at++;
    else inserted.push(item);
  }
  return at === before.length ? inserted : null;
}
