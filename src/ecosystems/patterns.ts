/**
 * Matches a file's whole name at any depth, or its last steps if it holds a `/`. `.*` never crosses a `/`, and a
 * leading `^` ties it to the project's root.
 */
export type NamePattern = RegExp;

export function named(patterns: readonly NamePattern[]): RegExp {
  return new RegExp(`(^|/)(${alternatives(patterns)})$`);
}

export function inside(patterns: readonly NamePattern[]): RegExp {
  return new RegExp(`(^|/)(${alternatives(patterns)})/.*`);
}

export function anyOf(patterns: readonly RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/** Matches a whole word that is one of the patterns. */
export function oneOf(patterns: readonly RegExp[]): RegExp {
  return new RegExp(`^(${anyOf(patterns).source})$`);
}

function alternatives(patterns: readonly NamePattern[]): string {
  return patterns.map(({ source }) => source.replaceAll(".*", "[^/]*")).join("|");
}
