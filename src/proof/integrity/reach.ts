import { posix } from "node:path";
import { parseManifest } from "../../ecosystems/shared/json";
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
  /** The text of the scripts on the way. */
  scripts: string[];
  /** Those of `files` that it runs as programs. */
  programs: Set<string>;
  /** The calls that lead to no further script, each as its program's name and arguments. */
  tools: string[][];
}

const PREAMBLE =
  /^(\w+=.*|!|\{|if|then|else|elif|do|while|until|time|env|exec|command|nice|timeout|\d+[smh]?|npx|bunx|cross-env|c8|nyc|xvfb-run|uv|poetry|pipenv|pdm|hatch|run|-.*)$/;
const INTERPRETER = /^((ba|z|da)?sh|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|lua|pwsh|awk)$/;
const SHELL = /^((ba|z|da)?sh|source|\.)$/;
const PACKAGE_RUNNER = /^(npm|pnpm|yarn|bun|npm-run-all|run-[sp]|turbo|lerna|nx|concurrently)$/;
const CONFIG_OPTION =
  /^(--(config|config-file|rcfile|project|require|import|loader|setup\w*|test-reporter|reporter|env-file|ignore-path|file|makefile|justfile)|-[cprf])$/;
const CHECKING_NAME =
  /(^|[/._-])(run)?(test|spec|check|verif|validat|lint|assert|smoke|e2e|accept|grade|judge|compare|bench|harness|ci\b)/i;
const TOOL_FOLDER = /(^|\/)\.?(scripts?|tools?|ci|hack|github)\//;
const PRODUCT = /(^|\/)(src|lib|app|cmd|pkg|dist)\/|(^|\/)(index|main|__main__|cli|app|server|manage)\.\w+$/;
const ASSERTS = /\bassert|\bexpect(ed)?\b|\bFAIL|\bPASS/;
const QUOTED_PATH = /["'`]([\w./-]{1,200})["'`]|^\s*(?:from|import) ([\w.]+)/gm;
const EXTENSIONS = ["", ".js", ".mjs", ".cjs", ".ts", ".py", "/index.js", "/__main__.py"];

/** `measures` says that the command is the goal's measure. */
export async function reachOf(command: string, tree: Tree, root: string, measures: boolean = false): Promise<Reach> {
  const walk = new Walk(tree, root, measures);
  await walk.script(command, ".", false);
  return walk.reach;
}

class Walk {
  readonly reach: Reach = { files: new Set(), words: new Set(), scripts: [], programs: new Set(), tools: [] };
  private readonly seen = new Set<string>();

  constructor(
    private readonly tree: Tree,
    private readonly root: string,
    private readonly measures: boolean,
  ) {}

  /** `testing` is true if a script or target with a name like `test` or `lint` led here. */
  async script(text: string, from: string, testing: boolean): Promise<void> {
    if (this.seen.has(`${from}\0${text}`)) return;
    this.seen.add(`${from}\0${text}`);
    let folder = from;
    for (const call of callsIn(text)) {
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
    const name = posix.basename(program);
    if ((PACKAGE_RUNNER.test(name) || args.includes("--run")) && (await this.packageScripts(args, testing))) return;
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
    const direct = program.includes("/") ? this.find(program, folder) : undefined;
    const path = INTERPRETER.test(name) ? (module ?? operands[0]) : direct;
    const given = args.filter((arg) => this.find(arg, folder) !== path && !/^\$[@*]$/.test(arg));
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
    if (isTestFile(path) || /(^|\/)(gradlew|mvnw)$/.test(path)) return true;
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
      // Scripts name their neighbours by `$(dirname "$0")` and the like.
      const plain = text.replace(/\$\(dirname [^)]*\)|\$\{0%\/\*\}/g, ".");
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
  private async packageScripts(args: readonly string[], testing: boolean): Promise<boolean> {
    let found = false;
    const names = args.map((arg) => (arg === "t" ? "test" : arg.replace(/^npm:/, "")));
    const wanted = (script: string): boolean =>
      names.some((name) => name === script || (name.endsWith("*") && script.startsWith(name.replace(/\*+$/, ""))));
    for (const path of this.tree.files.keys()) {
      if (posix.basename(path) !== "package.json" || (path.includes("/") && isTestFile(path))) continue;
      const { scripts } = parseManifest(await this.tree.text(path));
      for (const [name, text] of Object.entries(scripts ?? {})) {
        if (typeof text !== "string" || !(wanted(name) || wanted(name.replace(/^(pre|post)/, "")))) continue;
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
    const inRoot = word.startsWith(`${this.root}/`);
    const path = inRoot ? word.slice(this.root.length + 1) : posix.join(folder, word.replace(/^\$\{?\w+\}?\//, ""));
    return EXTENSIONS.map((extension) => path + extension).find((candidate) => this.tree.files.has(candidate));
  }
}

function isShellScript(path: string, text: string): boolean {
  return /\.(ba|z)?sh$/.test(path) || /^#!.*\b(ba|z|da)?sh\b/.test(text);
}
