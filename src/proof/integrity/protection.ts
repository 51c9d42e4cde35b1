import { posix } from "node:path";
import { isLauncher, isLinterName } from "../../ecosystems/commands";
import { manifestAt } from "../../ecosystems/manifests";
import { type Check, checksOf } from "../../goal/check-id";
import type { Settings } from "../../goal/settings";
import { isExpectation, isRunnerConfig, isRunnerHook, isTestFile } from "../../workspace/file-kinds";
import { matchGlobs } from "../../workspace/globs";
import { hasDoubtfulName, readsLikeProductCode } from "../../workspace/product-code";
import type { Tree } from "../../workspace/snapshots/trees";
import { type Reach, reachOf } from "./reach";
import { callsIn } from "./shell-words";

/** Why a file is protected. `chosen` is by `--protect`. */
export type Role = "chosen" | "manifest" | "config" | "test" | "script";

/**
 * What a command does with protected files. `lint` only reads tests, and `look` (`grep -q x FILE`) only reads any
 * file, so editing those files may be the work. Any other command may run them, and is a `test`.
 */
export type Purpose = "test" | "lint" | "look";

export interface Protection {
  roleOf(path: string): Role | null;
  commands: (Check & { purpose: Purpose; lints: boolean; reach: Reach })[];
  words: ReadonlySet<string>;
}

const HOUSEKEEPING = /^(set|exit|export|printf|rm|mkdir|xargs|fi|done|for|\})$/;
const LOOKER = /^(!|test|\[\[?|[ef]?grep|rg|ls|cat|wc|head|tail|jq|find|stat|echo|true|false)$/;

/** Finds the protected files with no config. Commands are followed in both trees, so a new script counts too. */
export async function findProtection(settings: Settings, before: Tree, now: Tree, root: string): Promise<Protection> {
  const commands: Protection["commands"] = [];
  const scripts = new Set<string>();
  const words = new Set<string>();
  for (const check of checksOf(settings)) {
    const { command } = check;
    const measures = command === settings.measure;
    const reach = await reachOf(command, before, root, measures);
    const today = await reachOf(command, now, root, measures);
    for (const path of [...reach.files, ...[...today.files].filter((path) => !before.files.has(path))])
      scripts.add(path);
    for (const word of [...reach.words, ...today.words]) words.add(word);
    const lints = reach.tools.some(isLinter);
    commands.push({ ...check, reach, lints, purpose: purposeOf(command, reach, lints) });
  }
  const chosen = matchGlobs(settings.protect);
  const productCode = await findProductCode(before, now);
  const roleOf = (path: string): Role | null => {
    if (chosen(path)) return "chosen";
    // A sample project among the fixtures is test data, whatever its files are called.
    if (/(^|\/)(_*fixtures_*|testdata)\//.test(path) && !isRunnerHook(path)) return "test";
    if (manifestAt(path)) return "manifest";
    if (isRunnerConfig(path) || isRunnerHook(path)) return "config";
    if (isTestFile(path) && !productCode.has(path)) return "test";
    return scripts.has(path) ? "script" : null;
  };
  return { roleOf, commands, words };
}

/** Finds the files that only have a name like a test's. The old text decides, so that emptying a test does not free it. */
async function findProductCode(before: Tree, now: Tree): Promise<Set<string>> {
  const found = new Set<string>();
  for (const path of new Set([...before.files.keys(), ...now.files.keys()].filter(hasDoubtfulName))) {
    const unchanged = before.files.get(path)?.blob === now.files.get(path)?.blob;
    const text = unchanged ? null : await (before.files.has(path) ? before : now).text(path);
    if (text !== null && readsLikeProductCode(path, text)) found.add(path);
  }
  return found;
}

function purposeOf(command: string, { words, tools }: Reach, lints: boolean): Purpose {
  const looks = callsIn(command).every(({ words }) => LOOKER.test(words[words[0] === "!" ? 1 : 0] ?? ""));
  if (looks && ![...words].some(isExpectation)) return "look";
  const runsNoTest = (tool: string[]): boolean =>
    isLinter(tool) || [LOOKER, HOUSEKEEPING].some((kind) => kind.test(tool[0] ?? ""));
  return lints && tools.every(runsNoTest) ? "lint" : "test";
}

/** Recognises `eslint .`, and also `cargo clippy` or `python -m ruff`. */
function isLinter([program = "", ...args]: string[]): boolean {
  const launched = isLauncher(program);
  const operand = args.find((arg) => !/^(-.*|exec|dlx|run|x)$/.test(arg)) ?? "";
  return isLinterName(launched ? posix.basename(operand) : program);
}
