import type { TestCounts } from "../goal/evidence";
import type { SuggestedCheck } from "../goal/settings";
import type { TestResult } from "../goal/test-result";
import type { Copying } from "./copying";
import type { NamePattern } from "./patterns";
import type { Folder } from "./shared/folder";
import type { Node } from "./shared/nodes";
import type { Probing } from "./shared/probing";
import type { Testing } from "./testing";

/** All that goal-shell knows of one language and its tools. What is left out does not apply, or is not known. */
export interface Ecosystem extends Copying, Testing {
  name: string;

  /** The extensions of its source files, without the dot. */
  extensions?: readonly string[];
  syntax?: Syntax;
  /** Source files that hold only types. */
  typeFiles?: RegExp;
  /** With no grammar: a line, without its indentation, that holds nothing but a comment. */
  commentLine?: RegExp;
  /** The files from which a runner collects tests. */
  testCases?: readonly NamePattern[];
  /** The test files of a folder use each other's names without importing them. */
  testsShareFolder?: boolean;
  /** Folders that hold only tests and their data, beside those that every language uses. */
  testFolders?: readonly NamePattern[];
  /** Folders in which no runner looks, so that a name like a test's means nothing there. */
  productFolders?: readonly NamePattern[];
  /** Snapshot files and the like. */
  expectations?: readonly NamePattern[];
  runnerConfig?: readonly NamePattern[];
  manifests?: readonly Manifest[];
  dependencyFiles?: readonly DependencyFile[];
  lockFiles?: readonly NamePattern[];
  /** The other files that an install may write, and that projects commit. */
  writtenByInstall?: readonly NamePattern[];

  packageFolders?: readonly string[];
  /** Where installed programs are found before PATH is searched, from the project's root. */
  programFolders?: readonly string[];
  buildOutput?: readonly string[];
  /** The names of the folders in which a check leaves files with new names at each run. */
  reportFolders?: readonly string[];
  /** The names of folders that a tool fills again by itself. They are never stored or copied. */
  caches?: readonly string[];
  /** Further ignore rules that hold even if the project forgot them. */
  ignored?(project: { has(name: string): boolean; usesGit: boolean }): readonly string[];

  variables?: Readonly<Record<string, string>>;
  /** Variables under which a task runner really runs a task, and passes our variables on to it. */
  taskCacheSwitches?: Readonly<Record<string, string>>;

  /** Caches outside the project that a confined run must be able to write to. None may be linked into projects. */
  buildCaches?(places: { env: NodeJS.ProcessEnv; home: string; userCache: string }): readonly string[];

  /** Programs that judge code and build nothing. */
  linters?: readonly string[];
  /** Variables that switch off a linter which is not started through PATH. */
  linterSwitches?: Readonly<Record<string, string>>;
  /** Programs and subcommands that judge code, but cannot be switched off: they may build it, or have other uses. */
  otherLinters?: readonly string[];

  /** How our listener is loaded into its runners, so that they tell us each test's result. */
  reporter?: Reporter;
  /** Makes a runner name each test in its output. Null where the run has nothing to do with this ecosystem. */
  adjustRun?(run: PlannedRun): Promise<AdjustedRun | null>;
  /** Each reads the result of every test from what one runner prints. */
  resultReaders?: readonly ((output: string, root: string) => TestResult[] | Promise<TestResult[]>)[];
  /** Each reads the summaries that one runner prints. */
  countReaders?: readonly CountReader[];
  /** Programs that write their results as JUnit XML. */
  junitWriters?: readonly string[];
  /** Whether a report that this run did not write still holds, going by what the run printed. */
  reusesReport?(output: string, path: string): boolean;
  /** The lines with which a runner begins to explain its failed tests. */
  failureHeadings?: readonly RegExp[];
  /** Lines of output that tell a reader nothing, such as a passed test or a banner. */
  chatter?: readonly RegExp[];
  coverageRows?: readonly RegExp[];

  /** Suggests checks from the project's own scripts. These come before what a Makefile offers. */
  discoverScripts?(folder: Folder): Promise<SuggestedCheck[]>;
  discover?(folder: Folder): Promise<SuggestedCheck[]>;
}

export type NodeKind =
  "functions" | "constants" | "branches" | "cases" | "comparisons" | "numbers" | "texts" | "collections";

export interface GutPlan {
  /** `return`: do nothing, and give nothing or a zero value. `throw`: fail whoever calls it. */
  how: "return" | "throw";
  /** A free name for a variable that turns true once the file has loaded. */
  loaded: string;
}

export interface Syntax {
  grammars: Readonly<Record<string, string>>;
  /** Whether a node has no effect when the code runs, as a comment or a type has none. */
  isInert(node: Node): boolean;
  nodeTypes: Readonly<Record<NodeKind, readonly string[]>>;
  /**
   * Makes `functions` return at once. Their old bodies stay, so imports are still used, and a test that only reads the
   * source stays green. They still work while their module loads, since a test that cannot load shows nothing.
   */
  gut(file: { text: string; grammar: string; functions: readonly Node[] }, plan: GutPlan): string;
  probes: Probing;
}

/** A file of which only the script and runner sections are protected. */
export interface Manifest {
  name: NamePattern;
  /**
   * Today's text with its protected parts as they were, or null when those did not change. `original` is empty for a
   * new file. `words` are those that the checks reach.
   */
  restore(original: string, current: string, words: ReadonlySet<string>): string | null;
}

export interface DependencyFile {
  name: NamePattern;
  /** What the file says about dependencies, as values to compare. */
  read(text: string): unknown[];
}

export interface Reporter {
  /** The text of each file, by its name. They are written to one folder. */
  files: Readonly<Record<string, string>>;
  variable: string;
  /** What goes in front of the variable's value to load the reporter from `folder`. It ends with a separator. */
  load(folder: string): string;
  /** The programs that read the variable. */
  programs: readonly string[];
  /** Whether the output shows that a program was not allowed to load it. */
  wasRefused?(output: string, folder: string): boolean;
}

export interface PlannedRun {
  root: string;
  command: string;
  env: NodeJS.ProcessEnv;
  /** Asks the runner to go on past a failure. */
  keepGoing: boolean;
}

export interface AdjustedRun {
  command?: string;
  variables?: Readonly<Record<string, string>>;
  /** Gives the output that the person's own command would have printed. */
  shown?(output: string): string;
}

/** `tests` are the results by test, where there are any. */
export type CountReader = (output: string, tests: readonly TestResult[]) => TestCounts[];
