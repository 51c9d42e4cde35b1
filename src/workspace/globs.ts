import picomatch from "picomatch";

export type PathTest = (path: string) => boolean;

/**
 * Matches paths from the root against the person's globs. A folder covers what it holds, a bare `*.md` matches
 * at any depth, and `!glob` takes away from the others.
 */
export function matchGlobs(globs: readonly string[]): PathTest {
  if (globs.length === 0) return () => false;
  const wanted = globs.filter((glob) => !glob.startsWith("!"));
  const unwanted = matchGlobs(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  const plain = wanted.map(normalize);
  const matches = picomatch(plain.flatMap(variants), { dot: true });
  // `app/[id]` is a real folder as well as a glob.
  const named: PathTest = (path) => plain.some((glob) => path === glob || path.startsWith(`${glob}/`));
  return (path) => (wanted.length === 0 || matches(path) || named(path)) && !unwanted(path);
}

function normalize(glob: string): string {
  const slashed = process.platform === "win32" ? glob.replaceAll("\\", "/") : glob;
  return slashed
    .replace(/^(\.?\/)+/, "")
    .replace(/\/+$/, "")
    .replace(/^\.?$/, "**");
}

function variants(glob: string): string[] {
  return [glob, `${glob}/**`, ...(glob.startsWith("*.") && !glob.includes("/") ? [`**/${glob}`] : [])];
}
