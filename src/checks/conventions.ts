import { readdir, readFile, stat } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import { listSome, oneLine } from "../goal/text";
import { gitEnvironment, tryGit } from "../workspace/git";
import { discoverChecks } from "./discover";

export interface CommitStyle {
  /** A title is `type(scope): words` if conventional, `parser: words` for an area, or else the words alone. */
  form: "conventional" | "area" | "plain";
  capitalised: boolean;
  /** This names the evidence for the style, such as a file. It is null if the style is only the default. */
  source: string | null;
}

const RULE_FILES = ["AGENTS.md", "CONSTITUTION.md", ".specify/memory/constitution.md", "CONTRIBUTING.md"];
const GUIDELINE_FOLDERS = [".agents/guidelines", ".github/guidelines"];
const COMMIT_LINTER = /^(\.?commitlint(rc|\.config)(\.\w+)?|\.czrc|\.?cz\.(toml|json|yaml)|cog\.toml)$/;
const GATE_FILES = { justfile: "just", Justfile: "just", Makefile: "make", makefile: "make" };
const GATE_TASKS = /^@?(preflight|check|sct) *:(?!=)/gm;
const ASKS_FOR_CONVENTIONAL = /conventional[ -]?commits?|<?type>?\(<?scope>?\):/i;
const CONVENTIONAL = /^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^)]*\))?!?: /;
const AREA = /^[\w./-]+: /;
const RECENT_COMMITS = 30;
/** A shorter history is too little to show a convention. */
const FEWEST_TITLES = 3;
const MOST_FILES_NAMED = 12;

/** Describes the project's rules, quality gates and commit style in a line each. Files are named, never quoted. */
export async function discoverConventions(root: string, env: NodeJS.ProcessEnv = process.env): Promise<string[]> {
  const [{ rules, guidelines }, gates, style] = await Promise.all([
    findDocuments(root),
    findGates(root),
    discoverCommitStyle(root, env),
  ]);
  const named = (paths: string[]): string => oneLine(listSome(paths, MOST_FILES_NAMED));
  return [
    rules.length > 0 && `Follow the project's rules in ${named(rules)}.`,
    guidelines.length > 0 && `Follow the guidelines that apply: ${named(guidelines)}.`,
    gates.length > 0 && `The project's quality gates are ${gates.map((gate) => `\`${gate}\``).join(", ")}.`,
    style.source !== null && `Commit titles are ${describeStyle(style)} (see ${oneLine(style.source)}).`,
  ].filter((line) => line !== false);
}

/** A written rule takes priority over the style of recent commits. */
export async function discoverCommitStyle(root: string, env: NodeJS.ProcessEnv = process.env): Promise<CommitStyle> {
  const written = await findWrittenConvention(root);
  if (written !== undefined) return { form: "conventional", capitalised: false, source: written };

  const titles = await recentTitles(root, env);
  if (titles.length < FEWEST_TITLES) return { form: "conventional", capitalised: false, source: null };
  const most = (holds: (title: string) => boolean): boolean => titles.filter(holds).length * 2 > titles.length;
  const form = most((title) => CONVENTIONAL.test(title))
    ? "conventional"
    : most((title) => AREA.test(title))
      ? "area"
      : "plain";
  const capitalised = most((title) => /^\p{Lu}/u.test(title.replace(CONVENTIONAL, "").replace(AREA, "")));
  return { form, capitalised, source: "git log" };
}

function describeStyle({ form, capitalised }: CommitStyle): string {
  if (form === "conventional") return "conventional commits, `type(scope): what changed`";
  return form === "area" ? "`area: what changed`" : `a plain ${capitalised ? "capitalised" : "lower-case"} phrase`;
}

/** Returns paths from the root. In a monorepo they may lead above it. */
async function findDocuments(root: string): Promise<{ rules: string[]; guidelines: string[] }> {
  const rules: string[] = [];
  const guidelines: string[] = [];
  for (const folder of await foldersUpToRepository(root)) {
    for (const name of RULE_FILES) if (await isFile(join(folder, name))) rules.push(fromRoot(root, folder, name));
    for (const place of GUIDELINE_FOLDERS) {
      const names = await readdir(join(folder, place), { recursive: true }).catch(() => []);
      const pages = names.filter((name) => /\.(mdx?|txt|rst|adoc)$/i.test(name)).sort();
      guidelines.push(...pages.map((name) => fromRoot(root, folder, place, name)));
    }
  }
  return { rules, guidelines };
}

async function findGates(root: string): Promise<string[]> {
  const gates: string[] = [];
  for (const [file, runner] of Object.entries(GATE_FILES)) {
    const tasks = [...(await read(join(root, file))).matchAll(GATE_TASKS)];
    gates.push(...tasks.map(([, task]) => `${runner} ${task}`));
  }
  return [...new Set([...gates, ...(await discoverChecks(root)).map(({ command }) => command)])];
}

async function findWrittenConvention(root: string): Promise<string | undefined> {
  for (const folder of await foldersUpToRepository(root)) {
    const linter = (await readdir(folder).catch(() => [])).find((name) => COMMIT_LINTER.test(name));
    if (linter !== undefined) return fromRoot(root, folder, linter);
  }
  const { rules, guidelines } = await findDocuments(root);
  for (const path of [...guidelines.filter((name) => /commit|git/i.test(name.split("/").at(-1) ?? "")), ...rules]) {
    if (ASKS_FOR_CONVENTIONAL.test(await read(join(root, path)))) return path;
  }
  return undefined;
}

/** Leaves out the trail's own commits, so that they never set the convention. */
async function recentTitles(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const args = ["log", "--no-merges", "--no-show-signature", "--format=%s", `--max-count=${RECENT_COMMITS}`];
  const others = ["--invert-grep", "--grep=\\[[BI]\\] "];
  const log = await tryGit([...args, ...others], { cwd: root, env: gitEnvironment(env) }).catch(() => undefined);
  return log?.ok ? log.stdout.toString().split("\n").filter(Boolean) : [];
}

/** Returns only the root if it is in no repo. */
async function foldersUpToRepository(root: string): Promise<string[]> {
  const folders: string[] = [];
  for (let folder = resolve(root); !folders.includes(folder); folder = dirname(folder)) {
    folders.push(folder);
    if (await stat(join(folder, ".git")).catch(() => false)) return folders;
  }
  return folders.slice(0, 1);
}

function fromRoot(root: string, ...parts: string[]): string {
  return relative(root, join(...parts)).replaceAll(sep, "/");
}

async function isFile(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isFile() === true;
}

/** Returns an empty string for anything but a readable file. */
async function read(path: string): Promise<string> {
  return (await isFile(path)) ? readFile(path, "utf8").catch(() => "") : "";
}
