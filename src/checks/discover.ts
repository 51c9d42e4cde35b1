import { readdir, readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { SuggestedCheck } from "../goal/settings";
import { parseToml } from "../workspace/toml";

interface Folder {
  path: string;
  has(name: string): boolean;
  /** Empty for a file that cannot be read. */
  read(name: string): Promise<string>;
}

interface Cargo {
  lints?: { clippy?: object };
  workspace?: Cargo;
}

const CLIPPY_FILES = ["clippy.toml", ".clippy.toml"];
const TEST_TASKS = ["test", "tests", "test:unit", "check"];
const GUARD_TASKS = [["lint"], ["typecheck", "type-check", "check-types", "check:types", "types", "tsc"]];
const LOCK_FILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};
const PLACEHOLDER = /no test specified|^\s*(echo\b[^&|;]*|true|exit \d)?\s*$/;
const REWRITES = /--(fix|write)\b|--watch(All)?\b(?!=false)/;

/** Commands that the project in `root` seems to test and lint itself with, likeliest first. Runs nothing. */
export async function discoverChecks(root: string): Promise<SuggestedCheck[]> {
  const folder = await openFolder(resolve(root));
  const [scripts, tasks, ...languages] = await Promise.all(
    [node, taskRunner, rust, go, python, jvm].map((find) => find(folder)),
  );
  // A project's own `make test` usually wraps the tool below it; offering both would run the tests twice.
  const own = [
    ...(scripts ?? []),
    ...(tasks ?? []).filter(({ role }) => !scripts?.some((script) => script.role === role)),
  ];
  const plain = languages.flat().filter(({ role }) => !tasks?.some((task) => task.role === role && own.includes(task)));
  return ["check", "guard"].flatMap((wanted) => [...own, ...plain].filter(({ role }) => role === wanted));
}

async function node(folder: Folder): Promise<SuggestedCheck[]> {
  const scripts = Object.entries((await readPackage(folder)).scripts ?? {});
  const usable = scripts.filter(
    ([, text]) => typeof text === "string" && !PLACEHOLDER.test(text) && !REWRITES.test(text),
  );
  if (usable.length === 0) return [];
  const manager = await packageManager(folder);
  // `bun test` is Bun's own runner, not the script.
  const command = (name: string): string =>
    name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;
  return suggestTasks(
    usable.map(([name]) => name),
    command,
    "package.json",
  );
}

async function packageManager(folder: Folder): Promise<string> {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String((await readPackage(folder)).packageManager))?.[1];
  const found = declared ?? Object.entries(LOCK_FILES).find(([name]) => folder.has(name))?.[1];
  const parent = dirname(folder.path);
  return found ?? (folder.has(".git") || parent === folder.path ? "npm" : packageManager(await openFolder(parent)));
}

async function taskRunner(folder: Folder): Promise<SuggestedCheck[]> {
  for (const file of ["justfile", "Justfile", ".justfile", "GNUmakefile", "makefile", "Makefile"].filter(folder.has)) {
    const just = /justfile/i.test(file);
    // A just recipe is offered only if it needs no argument.
    const rule = just ? /^@?([\w-]+)(?: +(?:\*\w+|\w+=\S+))* *:(?!=)/gm : /^([\w-][\w -]*?) *:(?!:?=)/gm;
    const names = [...(await folder.read(file)).matchAll(rule)].flatMap(([, found = ""]) => found.split(" "));
    const found = suggestTasks(names, (name) => `${just ? "just" : "make"} ${name}`, file);
    if (found.length > 0) return found;
  }
  return [];
}

async function rust(folder: Folder): Promise<SuggestedCheck[]> {
  if (!folder.has("Cargo.toml")) return [];
  const manifest: Cargo = parseToml(await folder.read("Cargo.toml")) ?? {};
  const all = manifest.workspace ? " --workspace" : "";
  const clippy = manifest.lints?.clippy ?? manifest.workspace?.lints?.clippy ?? CLIPPY_FILES.some(folder.has);
  return suggest("Cargo.toml", `cargo test${all}`, clippy ? [`cargo clippy${all}`] : []);
}

async function go(folder: Folder): Promise<SuggestedCheck[]> {
  return folder.has("go.mod") ? suggest("go.mod", "go test ./...", ["go vet ./..."]) : [];
}

async function python(folder: Folder): Promise<SuggestedCheck[]> {
  const names = [
    "pyproject.toml",
    "pytest.ini",
    "setup.cfg",
    "tox.ini",
    "setup.py",
    "requirements-dev.txt",
    "requirements.txt",
    "conftest.py",
  ];
  const files = names.filter(folder.has);
  const config = [...files, ...(await Promise.all(files.map(folder.read)))].join("\n");
  const tests = await pythonTests(folder);
  const source = files[0] ?? tests?.path;
  if (source === undefined) return [];
  const run = folder.has("uv.lock") ? "uv run " : folder.has("poetry.lock") ? "poetry run " : "";
  const windows = process.platform === "win32";
  const environment = [".venv", "venv"].find(folder.has);
  const local = environment && (windows ? `${environment}\\Scripts\\python` : `${environment}/bin/python`);
  const interpreter = run === "" ? (local ?? (windows ? "python" : "python3")) : `${run}python`;
  const guards = [
    ...(/\[tool\.ruff/.test(config) || folder.has("ruff.toml") || folder.has(".ruff.toml") ? ["ruff check ."] : []),
    ...(/\[(tool\.)?mypy/.test(config) || folder.has("mypy.ini") ? ["mypy ."] : []),
  ].map((tool) => (run === "" && local === undefined ? tool : `${interpreter} -m ${tool}`));
  const pytest = /pytest|conftest/.test(config) || (tests !== undefined && !/\bunittest\b/.test(tests.text));
  const start = tests?.path.includes("/") ? ` discover -s ${dirname(tests.path)}` : "";
  const runner = pytest ? "pytest" : tests && `unittest${start}`;
  return suggest(source, runner && `${interpreter} -m ${runner}`, guards);
}

async function pythonTests(folder: Folder): Promise<{ path: string; text: string } | undefined> {
  for (const place of ["tests/", "test/", ""]) {
    const names = await readdir(join(folder.path, place)).catch(() => []);
    const name = names.find((candidate) => /^(test_.*|.*_test)\.py$/.test(candidate));
    if (name !== undefined) return { path: place + name, text: await folder.read(place + name) };
  }
  return undefined;
}

async function jvm({ has }: Folder): Promise<SuggestedCheck[]> {
  const tool = (wrapper: string, plain: string): string =>
    has(wrapper) ? `${process.platform === "win32" ? "" : "./"}${wrapper}` : plain;
  if (has("pom.xml")) return suggest("pom.xml", `${tool("mvnw", "mvn")} -B test`, []);
  const script = ["build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle"].find(has);
  return script === undefined ? [] : suggest(script, `${tool("gradlew", "gradle")} test`, []);
}

function suggestTasks(names: readonly string[], command: (name: string) => string, source: string): SuggestedCheck[] {
  const [test, ...guards] = [TEST_TASKS, ...GUARD_TASKS].map((usual) => usual.find((name) => names.includes(name)));
  return suggest(source, test && command(test), guards.filter((name) => name !== undefined).map(command));
}

function suggest(source: string, check: string | undefined, guards: readonly string[]): SuggestedCheck[] {
  return [
    ...(check === undefined ? [] : [{ command: check, role: "check" as const, source }]),
    ...guards.map((command) => ({ command, role: "guard" as const, source })),
  ];
}

async function readPackage(folder: Folder): Promise<{ scripts?: object; packageManager?: unknown }> {
  try {
    return JSON.parse((await folder.read("package.json")).replace(/^\ufeff/, "")) ?? {};
  } catch {
    return {};
  }
}

async function openFolder(path: string): Promise<Folder> {
  const names = new Set(await readdir(path).catch(() => []));
  return { path, has: (name) => names.has(name), read: (name) => readFile(join(path, name), "utf8").catch(() => "") };
}
