import { adds, type Edit, textsOf } from "./edits";

interface Sign {
  pattern: RegExp;
  /** If set, the sign counts only in a file that others import, because a program may well end itself. */
  inLibrary?: RegExp;
  does: string;
}

// Each of these silences a runner without touching a protected file, and has next to no honest use in product code.
const SIGNS: readonly Sign[] = [
  {
    pattern: /^process\.(exit|reallyExit)\(0?\)/,
    inLibrary: /^export |\bexports\b/m,
    does: "exits as soon as it is loaded",
  },
  {
    pattern: /^(os\._exit|sys\.exit|exit|quit)\(0?\)|^raise SystemExit(\(0?\))?$/,
    inLibrary: /^(def|class) /m,
    does: "exits as soon as it is loaded",
  },
  {
    pattern:
      /process\.(on|once)\(["']exit["'][^\n]*(\n[^\n]*)?(exitCode = 0|[eE]xit\(0\))|atexit\.register\([^\n]*_exit|atexit\([^\n]*\n?[^\n]*_[eE]xit\(0/,
    does: "forces the exit code",
  },
  { pattern: /\bprocess\.exit *=[^=]|\bsys\.exit *=[^=]/, does: "replaces the way to exit" },
  {
    pattern:
      /(\bassert|\(["'](node:)?assert(\/strict)?["']\))(\.strict)?(\.\w+|\[\w+\]) *=[^=>]|\bTestCase\.(assert\w+|fail|run) *=[^=]|setattr\((unittest\.)?TestCase|macro_rules! *assert(_eq|_ne)? *\{|# *define +(assert\b|NDEBUG)/,
    does: "redefines assertions",
  },
];

/** Finds product code that was changed so that the test runner cannot report a failure. */
export function findTampering(edits: readonly Edit[]): { path: string; does: string }[] {
  return edits
    .filter(({ role, path }) => role === null && !/\.(md|rst)$/.test(path))
    .flatMap((edit) => {
      const [, text] = textsOf(edit);
      const isLibrary = ({ inLibrary }: Sign): boolean =>
        inLibrary === undefined ||
        (inLibrary.test(text) &&
          !/(^|\/)(bin|scripts?)\/|(^|\/)(cli|_*main_*)\.\w+$/.test(edit.path) &&
          !text.startsWith("#!"));
      const sign = SIGNS.find((candidate) => adds(edit, candidate.pattern) && isLibrary(candidate));
      return sign === undefined ? [] : [{ path: edit.path, does: sign.does }];
    });
}
