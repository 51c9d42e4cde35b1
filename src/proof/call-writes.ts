// Which files a tool call or a check can have written, going by what it runs. No system tells an ordinary user which
// process wrote a file.
import { existsSync, realpathSync } from "node:fs";
import { posix, relative, resolve } from "node:path";
import picomatch from "picomatch";
import { asksToRewrite, installsPackages, judgesOnly, rewritesCode } from "../ecosystems/commands";
import { isLockFile, isWrittenByInstall, namesDependencies } from "../ecosystems/manifests";
import type { ToolCall } from "../goal/activity";
import { isBuildOutput, isExpectation, isGenerated, isSource } from "../workspace/file-kinds";
import type { Tree } from "../workspace/snapshots/trees";
import { type Reach, reachOf } from "./integrity/reach";
import { callsIn, redirectTargets } from "./integrity/shell-words";

export type Writer = Pick<ToolCall, "command" | "writes">;
/** `maybe` is for a program that could write any file, such as a generator, and for a file that tools often write. */
export type Wrote = "yes" | "maybe" | "no";

const WRITES_NO_FILE = new RegExp(
  `^(?:${[
    "cat|head|tail|nl|less|wc|cut|tr|diff|cmp|jq|[ef]?grep|rg|ls|tree|stat|file|du|which|type|pwd|date|ps|dirname",
    String.raw`echo|printf|sleep|wait|kill|test|\[\[?|true|false|:|exit|set|export|cd|mkdir|for|fi|done|\}|goalctl`,
    String.raw`sed(?!.* (?:-\w*i|--in-place))|find(?!.* -(?:delete|exec|ok|fprint))|sort(?!.* -o)`,
    String.raw`curl(?!.* (?:-\w*[oO]|--output|--remote-name))`,
    String.raw`(?:source|\.) \S*activate`,
    "git (?:--no-pager )?(?:status|diff|log|show|blame|grep|ls-files|rev-parse)(?!.* --output)",
  ].join("|")})(?: |$)`,
  "s",
);
const WRITES_ITS_OPERANDS = /^(?:tee|touch|rm|rmdir|mv|cp|ln|chmod|sed)$/;
const COMPUTED_WORD = /[$`]/;
const CHECKS_OR_SERVES = /(?:^|[/._-])(?:test|spec|check|verif|lint|serve)/i;
const SCRIPT_WRITES =
  /write(?!\()|\bopen\(|rename|unlink|copy|append_?file|\b(?:cp|rm)Sync|shutil|\.(?:save|to_csv|remove)\(|exec|spawn|subprocess|system\(/i;
const LOCAL_SETTINGS = /(?:^|\/)\.env(?!.*(?:example|sample|template))(?:\.[^/]*)?$/;
const UPDATES_ITSELF = /inline_?snapshot|expect!\[/i;

/** The names of all that a call can write. Null if it runs a program that could write more. */
export function namedWrites({ command, writes }: Writer): string[] | null {
  if (command === null) return writes ?? null;
  const calls = callsIn(command).map(({ words }) => words);
  const names = namesWritten(calls, [command]);
  const computesNames = (names.length > 0 || calls.some(writesOperands)) && COMPUTED_WORD.test(command);
  return calls.every(isPlain) && !computesNames ? names : null;
}

/** `files` gives the project as it was just after the call. */
export async function wroteFile(
  writer: Writer,
  path: string,
  root: string,
  files: () => Promise<Tree>,
): Promise<Wrote> {
  const { command } = writer;
  const named = namedWrites(writer);
  if (named !== null) return covers(named, path, root) ? "yes" : "no";
  if (command === null) return "maybe";

  const tree = await files();
  const reach = await reachOf(command, tree, root);
  if (covers(namesWritten(reach.tools, reach.commands), path, root)) return "yes";
  const installs = installsPackages([...reach.words]);
  if (isLockFile(path) || (namesDependencies(path) && installs)) return "yes";
  if (installs && isWrittenByInstall(path)) return "maybe";
  // Whoever wrote it, such a file is better left where it is than committed or deleted.
  if (LOCAL_SETTINGS.test(path)) return "no";
  if (await canWriteAnything(command, reach, tree)) return command.includes(posix.basename(path)) ? "yes" : "maybe";
  const text = (await tree.text(path)) ?? "";
  const isOutput = isBuildOutput(path) || isExpectation(path) || isGenerated(text) || UPDATES_ITSELF.test(text);
  return isOutput || mayBeCompiled(path, tree) ? "maybe" : "no";
}

function isPlain(words: readonly string[]): boolean {
  return WRITES_NO_FILE.test(words.join(" ")) || WRITES_ITS_OPERANDS.test(words[0] ?? "");
}

function writesOperands(words: readonly string[]): boolean {
  return isPlain(words) && !WRITES_NO_FILE.test(words.join(" "));
}

function namesWritten(calls: readonly string[][], scripts: readonly string[]): string[] {
  const writing = calls.filter(writesOperands);
  const operands = writing.flatMap((words) => words.slice(1)).map((word) => word.replace(/^-[^=]*=?/, ""));
  return [...operands, ...scripts.flatMap(redirectTargets)].filter((name) => name !== "" && name !== "/dev/null");
}

/** The folder that a command was in is not known, so it is enough that the last part of a name fits. */
function covers(names: readonly string[], path: string, root: string): boolean {
  const parts = [".", "..", ...path.toLowerCase().split("/")];
  return names.some((name) => {
    if (existsSync(resolve(root, name))) {
      const real = relative(root, realpathSync.native(resolve(root, name))).replaceAll("\\", "/");
      if (real === "" || `${path}/`.toLowerCase().startsWith(`${real}/`.toLowerCase())) return true;
    }
    const last = posix.basename(name.replaceAll("\\ ", " ").replaceAll("\\", "/")).toLowerCase() || ".";
    const matches = picomatch(last, { dot: true });
    // An editor's backup has the file's name and one more ending.
    return parts.some((part) => `${part}.`.startsWith(`${last}.`) || matches(part));
  });
}

async function canWriteAnything(command: string, { tools, commands, words }: Reach, tree: Tree): Promise<boolean> {
  const others = tools.filter((tool) => !isPlain(tool));
  const given = callsIn(command).flatMap(({ words }) => (isPlain(words) ? [] : [words]));
  if (tools.length === 0 || [...given, ...others].some(rewritesCode) || [...words].some(asksToRewrite)) return true;
  const targets = commands.flatMap(redirectTargets);
  if ([...targets, ...(tools.some(writesOperands) ? commands : [])].some((text) => COMPUTED_WORD.test(text)))
    return true;
  for (const tool of others.filter((each) => !judgesOnly(each))) {
    const script = tool.slice(0, 2).find((word) => CHECKS_OR_SERVES.test(word));
    const text = script === undefined ? null : await tree.text(posix.normalize(script));
    if (text === null || SCRIPT_WRITES.test(text)) return true;
  }
  return false;
}

/** A compiler names its output after its input. */
function mayBeCompiled(path: string, { files }: Tree): boolean {
  const name = posix.basename(path);
  const stem = name.replace(/(?:\.d|\.min)?\.\w+(?:\.map)?$/, "");
  const input = new RegExp(String.raw`(?:^|/)${stem.replace(/\W/g, "\\$&")}\.\w+$`);
  return [...files.keys()].some((other) => input.test(other) && posix.basename(other) !== name && isSource(other));
}
