import { distance } from "fastest-levenshtein";

/** Returns the candidate that `word` most likely misspells, if any. Letter case, `-` and `_` are ignored. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const typed = bareName(word).slice(0, 100);
  const ranked = candidates
    .map((candidate) => ({ candidate, bare: bareName(candidate) }))
    .map(({ candidate, bare }) => ({ candidate, bare, edits: distance(typed, bare) }))
    .sort((a, b) => a.edits - b.edits);
  const close = ranked.find(({ edits }) => edits <= Math.max(2, typed.length / 3) && edits < typed.length);
  return (close ?? ranked.find(({ bare }) => typed.length >= 4 && bare.includes(typed)))?.candidate;
}

/** Returns a sentence such as ` Did you mean maxTime?`, or an empty string. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const match = nearest(word, candidates);
  return match === undefined ? "" : ` Did you mean ${match}?`;
}

export function bareName(name: string): string {
  return name.toLowerCase().replace(/[-_]/g, "");
}
