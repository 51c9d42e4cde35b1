import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { GoalError } from "../../goal/errors";
import { oneLine } from "../../goal/text";
import { namesIn } from "../../store/files";
import type { Plan } from "./changes";
import { hashOf } from "./record";

const PREFIX = "runtime-";
const ENTRIES = ["goalctl.js", "plain-hook.js"];
const START_TIMEOUT_MS = 60_000;

/** The build puts every entry point and chunk in one folder. */
export function runningBundle(): string {
  return fileURLToPath(new URL(".", import.meta.url));
}

/** Hooks and MCP clients name only this file, so replacing it switches them all to a new runtime. */
export function launcherPath(own: string): string {
  return join(own, "goalctl.mjs");
}

export function runtimesIn(own: string): string[] {
  return namesIn(own).filter((entry) => entry.startsWith(PREFIX));
}

export function launcherText(runtime: string): string {
  return `await import(process.argv[2] === "hook" ? "./${runtime}/plain-hook.js" : "./${runtime}/goalctl.js");\n`;
}

/** Names a bundle after its content, so a damaged copy no longer matches the name of its folder. */
export function runtimeName(bundle: string): string {
  return (
    PREFIX +
    hashOf(
      scriptsIn(bundle)
        .map((name) => `${name} ${hashOf(readFileSync(join(bundle, name)))}`)
        .join(),
    )
  );
}

/** Copies the bundle beside the runtime in use, and switches to the copy only after it has started once. */
export function planRuntime(plan: Plan, own: string, bundle: string, node: string, previous?: string): string {
  const missing = ENTRIES.find((name) => !existsSync(join(bundle, name)));
  if (missing !== undefined) throw new GoalError(`${bundle} has no ${missing}. Run \`npm run build\`, or reinstall.`);
  const name = runtimeName(bundle);
  const folder = join(own, name);
  if (runtimeName(folder) !== name) {
    plan.changes.push({ action: existsSync(folder) ? "update" : "create", path: folder });
    plan.step(folder, () => copyBundle(bundle, folder, node));
  }
  plan.write(launcherPath(own), launcherText(name), null);
  if (name === previous) return name;
  // The previous runtime is kept, since a running MCP server still loads files from it.
  for (const old of runtimesIn(own).filter((entry) => entry !== name && entry !== previous)) {
    plan.changes.push({ action: "remove", path: join(own, old) });
    plan.step(join(own, old), () => rmSync(join(own, old), { recursive: true, force: true }));
  }
  return name;
}

function copyBundle(bundle: string, folder: string, node: string): void {
  const draft = `${folder}.${process.pid}.tmp`;
  try {
    mkdirSync(draft, { recursive: true });
    for (const name of scriptsIn(bundle))
      writeFileSync(join(draft, name), readFileSync(join(bundle, name)), { mode: name.includes(".") ? 0o644 : 0o755 });
    writeFileSync(join(draft, "package.json"), '{ "type": "commonjs" }\n');
    const start = spawnSync(node, [join(draft, "goalctl.js"), "--version"], { timeout: START_TIMEOUT_MS });
    if (start.status !== 0) {
      const said = oneLine(start.error?.message ?? /^\w*Error.*/m.exec(String(start.stderr))?.[0] ?? "no message", 200);
      throw new GoalError(`The new runtime does not start with ${node} (${said}), so nothing was changed.`);
    }
    rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

function scriptsIn(folder: string): string[] {
  return namesIn(folder)
    .filter((name) => /\.(js|wasm)$|^landlock-run-/.test(name))
    .sort();
}
