import { posix } from "node:path";
import { named, oneOf } from "../../ecosystems/patterns";
import { allOf, valuesOf } from "../../ecosystems/registry";
import type { Scripts } from "../../ecosystems/testing";
import { isExpectation, isTestFile } from "../../workspace/file-kinds";
import type { Tree } from "../../workspace/snapshots/trees";
import { recipesFor } from "./makefile";
import { type Call, callsIn } from "./shell-words";

/** What a command leads to, through package scripts, make targets and shell scripts. */
export interface Reach {
  /** Scripts and config files that decide its result. */
  files: Set<string>;
  /** Every word of every call on the way, and the base name of each. */
  words: Set<string>;
  scripts: string[];
  /** All the text on the way that a shell runs, the command included. */
  commands: string[];
  /** Those of `files` that it runs as programs. */
  programs: Set<string>;
  /** The calls that lead to no further script, each as its program's name and arguments. */
  tools: string[][];
}

const PREAMBLE = oneOf([
  /\w+=.*|!|\{|if|then|else|elif|do|while|until|time|env|exec|command|nice|timeout|\d+[smh]?|xvfb-run|run|-.*/,
  /@?call|cmd(\.exe)?|\/[a-zA-Z]/,
  ...allOf("wrappers"),
]);
const INTERPRETER = oneOf(allOf("interpreters"));
const BUILD_WRAPPER = named(allOf("buildWrappers"));
const SHELL = /^((ba|z|da)?sh|source|\.)$/;
const POWERSHELL = /^(pwsh|powershell)$/;
const CONFIG_OPTION =
  /^(--(config|config-file|rcfile|project|require|import|loader|setup\w*|test-reporter|reporter|env-file|ignore-path|file|makefile|justfile)|-[cprf])$/;
const CHECKING_NAME =
  /(^|[/._-])(run)?(test|spec|check|verif|validat|lint|assert|smoke|e2e|accept|grade|judge|compare|bench|harness|ci\b)/i;
const TOOL_FOLDER = /(^|\/)\.?(scripts?|tools?|ci|hack|github)\//;
const PRODUCT = /(^|\/)(src|lib|app|cmd|pkg|dist)\/|(^|\/)(index|main|__main__|cli|app|server|manage)\.\w+$/;
const ASSERTS = /\bassert|\bexpect(ed)?\b|\bFAIL|\bPASS/;
const QUOTED_PATH = /["'`]([\w./-]{1,200})["'`]|^\s*(?:from|import) ([\w.]+)/gm;
const EXTENSIONS = ["", ...allOf("moduleSuffixes")];
const WINDOWS_PROGRAM = /\.(exe|cmd|bat|ps1)$/i;
/** The ways in which a script names its own folder. */
const OWN_FOLDER = /\$\(dirname [^)]*\)|\$\{0%\/\*\}|\$PSScriptRoot/gi;

/** `measures` says that the command is the goal's measure. */
export async function reachOf(command: string, tree: Tree, root: string, measures: boolean = false): Promise<Reach> {
  const walk = new Walk(tree, root, measures);
  await walk.script(command, ".", false);
  return walk.reach;
}

class Walk {
  readonly reach: Reach = {
    files: new Set(),
    words: new Set(),
    scripts: [],
    commands: [],
    programs: new Set(),
    tools: [],
  };
  private readonly seen = new Set<string>();
  private byLowerCase?: Map<string, string>;

  constructor(
    private readonly tree: Tree,
    private readonly root: string,
    private readonly measures: boolean,
  ) {}

  /** `testing` is true if a script or target with a name like `test` or `lint` led here. */
  async script(text: string, from: string, testing: boolean): Promise<void> {
    if (this.seen.has(`${from}\0${text}`)) return;
    this.seen.add(`${from}\0${text}`);
    this.reach.commands.push(text);
    let folder = from;
    for (const { words, examined } of callsIn(text)) {
      const call = { words: words.map((word) => word.replaceAll("\\", "/")), examined };
      for (const word of call.words) this.reach.words.add(word).add(posix.basename(word));
      if (call.words[0] === "cd")
        folder = posix.join(folder, call.words[1]?.includes("$") ? "." : (call.words[1] ?? "."));
      else await this.call(call, folder, testing);
    }
  }

  private async call({ words, examined }: Call, folder: string, testing: boolean): Promise<void> {
    const start = words.findIndex((word) => !PREAMBLE.test(word));
    const [program = "", ...args] =
      start === -1 ? [] : words.slice(start).flatMap((word) => word.split(/(?<=^--[\w-]+)=/));
    const name = posix.basename(program).replace(WINDOWS_PROGRAM, "");
    for (const scripts of valuesOf("scripts")) {
      const wanted = scripts.wantedBy(name, args);
      if (wanted !== null && (await this.namedScripts(scripts, wanted, testing))) return;
    }
    const inline = POWERSHELL.test(name) ? args.findIndex((arg) => /^-c(ommand)?$/i.test(arg)) : -1;
    if (inline !== -1) return this.script(args.slice(inline + 1).join(" "), folder, testing);
    if (/^(g?make|just)$/.test(name)) return this.recipes(name, args, folder);
    if (SHELL.test(name) && /^-\w*c$/.test(args[0] ?? "")) return this.script(args[1] ?? "", folder, testing);

    const takesConfig = !/^(test|\[\[?|rm|cp|mv|mkdir|ln|cat|wc|ls|[ef]?grep|rg|cc|gcc|clang|[gc]\+\+)$/.test(name);
    const operands: string[] = [];
    for (const [at, arg] of args.entries()) {
      const path = this.find(arg, folder);
      if (path === undefined) continue;
      if (isExpectation(path)) this.reach.files.add(path);
      else if (!takesConfig || !CONFIG_OPTION.test(args[at - 1] ?? "")) operands.push(path);
      else if (!/^(src|lib)\//.test(path) || CHECKING_NAME.test(path)) await this.protect(path, folder);
    }
    // When two files are compared, the second usually holds the expected output.
    const compared = /^(diff|cmp)$/.test(name)
      ? this.find(args.findLast((arg) => arg !== "-") ?? "", folder)
      : undefined;
    if (compared !== undefined && !/(^|[/._-])(out|actual|result|got)/.test(compared)) this.reach.files.add(compared);

    const module = args.includes("-m")
      ? this.find(args[args.indexOf("-m") + 1]?.replaceAll(".", "/") ?? "", folder)
      : undefined;
    // Windows finds a program in the current folder by its bare name.
    const found = this.find(program, folder);
    const direct = program.includes("/") || WINDOWS_PROGRAM.test(found ?? "") ? found : undefined;
    const path = INTERPRETER.test(name) ? (module ?? operands[0]) : direct;
    // What stands before the script, such as PowerShell's execution policy, is for the interpreter.
    const own = POWERSHELL.test(name) ? args.slice(args.findIndex((arg) => this.find(arg, folder) === path)) : args;
    const given = own.filter((arg) => this.find(arg, folder) !== path && !/^(\$[@*]|%\*)$/.test(arg));
    const bare = given.every(
      (arg) => (arg.startsWith("-") || CHECKING_NAME.test(arg)) && !/^-+(h|help|version)$/.test(arg),
    );
    // A script that a measure runs gives the number, unless it is timed or is plainly the product.
    const givesNumber =
      this.measures && !words.some((word) => posix.basename(word) === "time") && !PRODUCT.test(path ?? "");
    const checks =
      path !== undefined && (givesNumber || (await this.isCheckScript(path, folder, { examined, testing, bare })));
    // A shell script is followed into its own calls, unless its name already says that it lints.
    const read = checks && isShellScript(path, (await this.tree.text(path)) ?? "") && !/lint/.test(path);
    if (!read && name !== "") this.reach.tools.push([name, ...args]);
    if (!checks) return;
    this.reach.programs.add(path);
    await this.protect(path, folder);
  }

  /** Tells a script that checks the work (`sh check.sh`) from one that is itself the work (`node src/cli.js --help`). */
  private async isCheckScript(
    path: string,
    folder: string,
    how: { examined: boolean; testing: boolean; bare: boolean },
  ): Promise<boolean> {
    if (isTestFile(path) || BUILD_WRAPPER.test(path)) return true;
    if (how.examined && !how.bare) return false;
    const product = PRODUCT.test(posix.relative(`/${folder}`, `/${path}`));
    if (product && !TOOL_FOLDER.test(path)) return how.bare && /(^|\/)(check|verify|selftest|smoke)\.\w+$/.test(path);
    if (CHECKING_NAME.test(path)) return true;
    if (how.examined) return false;
    if (TOOL_FOLDER.test(path)) return how.testing || how.bare;
    const text = (await this.tree.text(path)) ?? "";
    return how.bare && (how.testing || ASSERTS.test(text) || isShellScript(path, text));
  }

  private async protect(path: string, folder: string): Promise<void> {
    if (this.reach.files.has(path)) return;
    this.reach.files.add(path);
    const text = (await this.tree.text(path)) ?? "";
    this.reach.scripts.push(text);
    if (isShellScript(path, text)) {
      const plain = text.replace(OWN_FOLDER, ".").replace(/%~dp0/gi, "./");
      for (const from of new Set([folder, posix.dirname(path)])) await this.script(plain, from, true);
      return;
    }
    for (const [, quoted, module] of text.matchAll(QUOTED_PATH)) {
      const word = quoted ?? module?.replaceAll(".", "/") ?? "";
      const used = this.find(word, posix.dirname(path)) ?? this.find(word, folder);
      if (used === undefined || PRODUCT.test(used)) continue;
      if (TOOL_FOLDER.test(used) || /(^|[/._-])(assert|harness|cases|checks)/.test(used))
        await this.protect(used, folder);
    }
  }

  /** Follows the named script in every package, since workspace flags vary. Returns false if none has it. */
  private async namedScripts({ file, read }: Scripts, names: readonly string[], testing: boolean): Promise<boolean> {
    let found = false;
    const wanted = (script: string): boolean =>
      names.some((name) => name === script || (name.endsWith("*") && script.startsWith(name.replace(/\*+$/, ""))));
    for (const path of this.tree.files.keys()) {
      if (posix.basename(path) !== file || (path.includes("/") && isTestFile(path))) continue;
      for (const { name, command: text, runsWith } of read((await this.tree.text(path)) ?? "")) {
        if (!runsWith.some(wanted)) continue;
        this.reach.words.add(name);
        this.reach.scripts.push(text);
        await this.script(text, posix.dirname(path), testing || CHECKING_NAME.test(name));
        found = true;
      }
    }
    return found;
  }

  private async recipes(program: string, args: readonly string[], from: string): Promise<void> {
    const after = (flag: string): string | undefined =>
      args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined;
    const folder = posix.join(from, after("-C") ?? ".");
    const usual = program === "just" ? ["justfile", "Justfile", ".justfile"] : ["GNUmakefile", "makefile", "Makefile"];
    const path = [after("-f") ?? "", ...usual]
      .map((name) => this.find(name, folder))
      .find((found) => found !== undefined);
    if (path === undefined) return;
    this.reach.files.add(path);
    const targets = args.filter((arg) => !/^-|=|^\d+$/.test(arg) && arg !== after("-C") && arg !== after("-f"));
    const recipes = recipesFor((await this.tree.text(path)) ?? "", targets);
    this.reach.scripts.push(recipes);
    await this.script(
      recipes,
      folder,
      targets.some((target) => CHECKING_NAME.test(target)),
    );
  }

  private find(word: string, folder: string): string | undefined {
    if (word === "" || word.startsWith("-")) return undefined;
    const inRoot = word.toLowerCase().startsWith(`${this.root.replaceAll("\\", "/").toLowerCase()}/`);
    const path = inRoot ? word.slice(this.root.length + 1) : posix.join(folder, word.replace(/^\$\{?\w+\}?\//, ""));
    const exact = EXTENSIONS.map((extension) => path + extension).find((candidate) => this.tree.files.has(candidate));
    if (exact !== undefined || !/[./]/.test(word)) return exact;
    // On Windows and macOS a name finds a file in any letter case.
    this.byLowerCase ??= new Map([...this.tree.files.keys()].map((file) => [file.toLowerCase(), file]));
    return this.byLowerCase.get(path.toLowerCase());
  }
}

function isShellScript(path: string, text: string): boolean {
  return /\.((ba|z)?sh|ps1|cmd|bat)$/i.test(path) || /^#!.*\b(ba|z|da)?sh\b/.test(text);
}
