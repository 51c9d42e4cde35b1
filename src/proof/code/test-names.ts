import type { TestResult } from "../../goal/test-result";
import { type DeclaredTest, declaredTests } from "./declared-tests";
import { insert } from "./syntax";

/** The declaration that a result's name refers to: the innermost whose title is a part of the name. */
export function declarationOf(name: string, declared: readonly DeclaredTest[]): DeclaredTest | undefined {
  const named = declared.filter((test) => isPartOf(name, test));
  const depth = (test: DeclaredTest): number => named.filter((outer) => holds(outer, test)).length;
  const innermost = named.toSorted((one, other) => depth(one) - depth(other)).at(-1);
  if (innermost !== undefined && endsWith(name, innermost)) return innermost;
  // The last part of the name was computed. That settles it if only one test here computes its title.
  const computed = declared.filter(
    (test) => test.title === null && (innermost === undefined || holds(innermost, test)),
  );
  return computed.length === 1 ? computed[0] : computed.length === 0 ? innermost : undefined;
}

/** `text`, the file at `path`, with every test switched off that has no part in the `wanted` tests. */
export async function withOnlyTests(
  path: string,
  text: string,
  wanted: readonly Pick<TestResult, "name" | "file">[],
): Promise<string> {
  const declared = await declaredTests(path, text);
  const here = wanted.filter(({ file }) => file === path).map(({ name }) => name);
  const someComputed = here.some((name) => !declared.some((test) => endsWith(name, test)));
  // A test of another file may be inherited from this one.
  const isWanted = (test: DeclaredTest): boolean =>
    (test.title === null && someComputed) || wanted.some(({ name }) => isPartOf(name, test));
  const needsAll = (outer: DeclaredTest): boolean =>
    here.some((name) => endsWith(name, outer)) || (outer.essence.includes(". plan (") && isWanted(outer));
  const kept = declared.filter(isWanted);
  const needed = (test: DeclaredTest): boolean =>
    kept.some((other) => other === test || holds(test, other) || (holds(other, test) && needsAll(other)));
  return insert(
    text,
    declared.flatMap((test) => (needed(test) ? [] : test.skip)),
  );
}

function isPartOf(name: string, { title }: DeclaredTest): boolean {
  return title !== null && spellings(name).some((one) => `${one} > `.includes(` > ${title} > `));
}

function endsWith(name: string, { title }: DeclaredTest): boolean {
  return title !== null && spellings(name).some((one) => one.endsWith(` > ${title}`));
}

/** A runner adds a test's parameters in brackets, and a number to a name that it has seen before. */
function spellings(name: string): string[] {
  const unnumbered = name.replace(/ \(\d+\)$/, "");
  return [name, unnumbered, unnumbered.replace(/ ?\[.*\]$/s, "")].map((one) => ` > ${one}`);
}

function holds(outer: DeclaredTest, inner: DeclaredTest): boolean {
  return outer.start < inner.start && inner.end <= outer.end;
}
