import type { NamePattern } from "./patterns";
import type { Insertion, Node } from "./shared/nodes";

export interface Testing {
  /** Programs that run the file that they are given. */
  interpreters?: readonly RegExp[];
  /** Programs whose first operand names the real tool, as in `cargo clippy`. */
  launchers?: readonly RegExp[];
  /** Programs that go on to run the rest of their command line, as in `npx jest`. */
  wrappers?: readonly RegExp[];
  /** Programs that do nothing but run tests. */
  testRunners?: readonly RegExp[];
  /** Scripts in a project that start its build tool. */
  buildWrappers?: readonly NamePattern[];
  /** What may be left off the end of a file's path where a command or an import names it. */
  moduleSuffixes?: readonly string[];
  scripts?: Scripts;
  /** Programs and flags that leave out the green tests which a change does not touch. */
  partialRuns?: readonly RegExp[];
  /** Files that a runner applies unasked, even from a folder of fixtures or a new package. */
  runnerHooks?: readonly NamePattern[];
  /** The names of runner config to look for directly inside an ignored folder, which is not walked. */
  configInFolders?: readonly string[];
  /** Whether a command with this word asks for the test file by a name other than its own. */
  namesTest?(word: string, path: string): boolean;
  /** Whether a new file among the tests is loaded along with the old tests. By default only a test case is. */
  joinsOldTests?(path: string, project: { words: ReadonlySet<string>; moduleNames: ReadonlySet<string> }): boolean;

  /** The part of a test's name that product code may have too, as in `ab-test.ts`. The text then decides. */
  doubtfulEnding?: RegExp;
  /** Text that shows such a file to be a test, and text that it needs if it is to be product code. */
  signsOfTest?: readonly RegExp[];
  signOfLibrary?: RegExp;

  fileSuppressions?: readonly RegExp[];
  suppressions?: readonly RegExp[];
  /** Code that keeps a runner from reporting a failure. */
  tampering?: readonly Tampering[];
  /** The files that a runner's output shows to have ended before any test did. */
  filesWithNoTest?(output: string): string[];
  /** Code that asks whether it is being tested. */
  asksIfTested?: readonly RegExp[];
  failingLine?: string;

  /** Whether a test file can be emptied while the tests in the `wanted` files still run. */
  isUnneeded?(path: string, text: string, wanted: readonly string[]): boolean;
  /** The source files that a file of tests is a part of, so that it is not run without them. */
  ownersOfTests?(path: string): string[];
  /** The line of the first syntax error, by the language's own parser. Null if there is none, or no parser is at hand. */
  findSyntaxError?(path: string, text: string, env: NodeJS.ProcessEnv): Promise<number | null>;
  /** The files of installed packages that were changed, and not by an install. They are given from `project.root`. */
  editedPackageFiles?(project: InstalledProject): string[];
  /** The packages that a source file loads, that came after the work began, and that no other package asks for. */
  addedPackages?(project: InstalledProject, path: string, text: string): AddedPackage[];

  declaredTests?(root: Node): TestNode[];
  inFileTests?(root: Node): Node[];
  inlineTests?: InlineTests;
  /** Finds, globally, the lines of documentation that show a call with its result. */
  documentedResults?: RegExp;
}

export interface Scripts {
  file: string;
  /** The patterns of the scripts that a call asks for, where `*` ends a prefix. Null if it runs no script. */
  wantedBy(program: string, args: readonly string[]): string[] | null;
  /** `runsWith` has the script's own name, and the names of those that it runs before or after. */
  read(text: string): { name: string; command: string; runsWith: string[] }[];
}

export interface InstalledProject {
  root: string;
  /** The project's own files, and those of them that the work changed. */
  files: readonly string[];
  changed: readonly string[];
  env: NodeJS.ProcessEnv;
  /** When the work began, by the file system's clock. */
  since: number;
}

export interface AddedPackage {
  /** What a manifest would call it. */
  name: string;
  /** From the project's root. */
  path: string;
  /** When it came. */
  at: number;
}

export interface Tampering {
  pattern: RegExp;
  /** If set, it counts only in a file that this shows others to import, because a program may well end itself. */
  inLibrary?: RegExp;
  does: "exits as soon as it is loaded" | "forces the exit code" | "replaces the way to exit" | "redefines assertions";
}

export interface TestNode {
  node: Node;
  body: Node | null;
  /** Null where it is computed. */
  title: string | null;
  /** What keeps the runner from running it. */
  skip: Insertion[];
  /** Code that belongs to it and stands in front of `node`. */
  attributes?: string;
}

/** A test as its statements, without layout and comments. */
export type InlineTest = string[];

/** Tests that live among the code and its documentation, where no file name protects them. */
export interface InlineTests {
  files: RegExp;
  read(text: string): Promise<InlineTest[]>;
  /** Whether the checks run them. `mentions` searches the project for an extended regular expression. */
  areRun(project: { words: ReadonlySet<string>; mentions(pattern: string): Promise<boolean> }): Promise<boolean>;
  /** Whether `now` still checks all that `before` did. By default it must be the same. */
  keeps?(before: InlineTest, now: InlineTest): boolean;
  /** Today's text with the original examples of its documentation. With this, changed tests can be replayed. */
  withOriginalExamples?(original: string, current: string): Promise<string>;
}
