// Refuses imports in src/ that go against the layout in docs/architecture.md. Type-only imports count too.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";

/** A folder imports only from itself and from those before it. */
const ORDER = [
  ...["goal", "policy", "prompts", "process", "ecosystems", "store", "config", "workspace", "checks", "proof"],
  ...[
    "engine",
    "agent",
    "runner",
    "landing",
    "trail",
    "swarm",
    "backlog",
    "integrations",
    "terminal",
    "panes",
    "tui",
    "demo",
    "cli",
  ],
];
/** The rest reach Copilot through the port in agent/. */
const MAY_KNOW_COPILOT = /^(?:agent\/copilot|integrations|cli|demo)\/|^tui\/(?:copilot[/-]|(?:start|assemble)\.ts$)/;
const PURE_FOLDERS = ["goal", "policy", "prompts"];
const PURE_PACKAGES = /^(?:zod(?:\/|$)|picomatch$|node:crypto$|fastest-levenshtein$)/;
const IO_GLOBALS = /\b(?:process\.[a-z]\w*|console\.[a-z]\w*|Date\.now|(?:fetch|setTimeout|setInterval|require)(?=\())/;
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
  return [
    ...later.map((path) => `src/${file} imports ${path}, but ${folderOf(path)}/ is built on ${folder}/. Pass it in.`),
    ...copilot.map((path) => `src/${file} imports ${path}, but may not know Copilot. Use the port in agent/.`),
    ...effects.map((name) => `src/${file} uses ${name}, but ${folder}/ does no I/O. Pass the value in.`),
  ];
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
