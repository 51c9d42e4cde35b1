// Refuses imports in src/ that go against the layout in docs/architecture.md. Type-only imports count too.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";

/** A folder imports only from itself and from those before it. */
const ORDER = [
  ...["goal", "ecosystems", "policy", "prompts", "process", "store", "config", "workspace", "checks", "proof"],
  ...["engine", "agent", "runner", "landing", "trail", "swarm", "backlog", "integrations", "terminal", "panes"],
  ...["tui", "demo", "cli"],
];
/** The rest reach Copilot through the port in agent/. */
const MAY_KNOW_COPILOT = /^(?:agent\/copilot|integrations|cli|demo)\/|^tui\/(?:copilot[/-]|(?:start|assemble)\.ts$)/;
const PURE_FOLDERS = ["goal", "policy", "prompts"];
const PURE_PACKAGES = /^(?:zod(?:\/|$)|picomatch$|node:crypto$|fastest-levenshtein$)/;
const IO_GLOBALS = /\b(?:process\.[a-z]\w*|console\.[a-z]\w*|Date\.now|(?:fetch|setTimeout|setInterval|require)(?=\())/;
/** These folders work on any project, so what they know of its language and tools must come from ecosystems/. */
const ANY_PROJECT = /^(?:policy|process|workspace|checks|proof|engine|runner|landing|trail|swarm|backlog)\//;
const TOOL_NAME =
  /(?<![a-z])(?:npx|pnpm|yarn|turbo|node_modules|package\\?\.json|jest|vitest|mocha|eslint|python|pytest|venv|__pycache__|cargo|go\\?\.(?:mod|sum)|maven|gradle|dotnet|ruby|rspec|gemfile|composer)(?![a-z])|\\\.(?:py|rs|go|rb|java)\b|\[jt\]s/i;
/** Our own reporters are kept in a folder that has the name of npm's. */
const MAY_NAME_TOOL = "checks/results/reporters.ts";
const DESCRIPTOR = /: (?:readonly )?Ecosystem(?:\[\])? = /;
const IMPORT = /(?:^(?:import|export)\b[^;"]*?\bfrom |^import |\bimport\(\s*)"([^"]+)"/gm;
const COMMENT_LINE = /^\s*(?:\/\/|\/?\*).*$/gm;

const src = process.argv[2] ?? fileURLToPath(new URL("../src", import.meta.url));
const sources = new Map(
  readdirSync(src, { recursive: true })
    .filter((name) => name.endsWith(".ts") && !name.endsWith(".d.ts"))
    .sort()
    .map((name) => [name.replaceAll("\\", "/"), readFileSync(join(src, name), "utf8").replace(COMMENT_LINE, "")]),
);
const imports = new Map([...sources.keys()].map((file) => [file, importsOf(file)]));
const descriptors = [...sources.keys()].filter(
  (file) => DESCRIPTOR.test(sources.get(file)) && !file.endsWith("/registry.ts"),
);

const faults = [...[...sources.keys()].flatMap(faultsOf), ...circles()];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length === 0 ? 0 : 1;

/** The source files and the packages that a file imports. Files outside src/, such as prompts, are data. */
function importsOf(file) {
  const names = [...new Set([...sources.get(file).matchAll(IMPORT)].map(([, name]) => name))];
  const paths = names.filter((name) => name.startsWith(".")).map((name) => posix.join(posix.dirname(file), name));
  const candidates = paths.flatMap((path) => [`${path.replace(/\.[jt]s$/, "")}.ts`, `${path}/index.ts`]);
  return {
    files: candidates.filter((path) => sources.has(path)),
    packages: names.filter((name) => !name.startsWith(".")),
  };
}

function faultsOf(file) {
  const folderOf = (path) => path.split("/")[0];
  const folder = folderOf(file);
  if (!ORDER.includes(folder)) return [`src/${file} is in no known folder. Add its folder to ORDER in this script.`];
  const { files, packages } = imports.get(file);
  const later = files.filter((path) => ORDER.indexOf(folderOf(path)) > ORDER.indexOf(folder));
  const copilot = files.filter((path) => path.startsWith("agent/copilot/") && !MAY_KNOW_COPILOT.test(file));
  const effects = PURE_FOLDERS.includes(folder)
    ? [...packages.filter((name) => !PURE_PACKAGES.test(name)), ...(IO_GLOBALS.exec(sources.get(file)) ?? [])]
    : [];
  const tool = ANY_PROJECT.test(file) && file !== MAY_NAME_TOOL ? (TOOL_NAME.exec(sources.get(file)) ?? []) : [];
  const particular = files.filter((path) => ![undefined, ecosystemOf(file)].includes(ecosystemOf(path)));
  const isRegistry = file === "ecosystems/registry.ts";
  const isListed = imports.get("ecosystems/registry.ts")?.files.includes(file);
  return [
    ...tool.map((name) => `src/${file} knows ${name}. Put that in its descriptor in ecosystems/.`),
    ...(isRegistry ? [] : particular).map(
      (path) => `src/${file} imports ${path}. Ask the registry for every ecosystem.`,
    ),
    ...(descriptors.includes(file) && !isListed ? [`src/${file} is missing from ecosystems/registry.ts.`] : []),
    ...later.map((path) => `src/${file} imports ${path}, but ${folderOf(path)}/ is built on ${folder}/. Pass it in.`),
    ...copilot.map((path) => `src/${file} imports ${path}, but may not know Copilot. Use the port in agent/.`),
    ...effects.map((name) => `src/${file} uses ${name}, but ${folder}/ does no I/O. Pass the value in.`),
  ];
}

function ecosystemOf(file) {
  return descriptors.find((one) => one === file || one === `${posix.dirname(file)}/index.ts`);
}

/** One circle for each import that leads back to a file on the way to it. */
function circles() {
  const found = [];
  const seen = new Set();
  const visit = (file, way) => {
    if (way.includes(file)) found.push(`Import circle: ${[...way.slice(way.indexOf(file)), file].join(" -> ")}`);
    if (seen.has(file)) return;
    seen.add(file);
    for (const next of imports.get(file).files) visit(next, [...way, file]);
  };
  for (const file of sources.keys()) visit(file, []);
  return found;
}
