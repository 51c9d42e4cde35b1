import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { afterAll, onTestFinished, vi } from "vitest";
import { stopFor } from "../../src/goal/causes";
import { DEFAULT_SETTINGS } from "../../src/goal/settings";

export function tempDir() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "störe test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export function opened(fields = {}) {
  const base = { id: "g1", objective: "Fix it", cwd: "/project", sessionId: null, parent: null, at: 1 };
  return { type: "opened", by: "person", status: "active", settings: DEFAULT_SETTINGS, ...base, ...fields };
}

export const looked = (...files) => ({ type: "looked", at: 2, files });
const CAUSES = { stalled: "no-progress", blocked: "wall", cancelled: "cancelled" };
export const stopped = (outcome, at = 2) => ({ ...stopFor(CAUSES[outcome]), at });
export const filesIn = (events) => events.flatMap((event) => event.files ?? []);

/** Returns a function that starts fixtures/actor.ts. What it starts is killed when the test ends. */
export function useActors() {
  const dir = mkdtempSync(join(tmpdir(), "store-actor-"));
  const outfile = join(dir, "actor.mjs");
  const entry = fileURLToPath(new URL("fixtures/actor.ts", import.meta.url));
  buildSync({ entryPoints: [entry], outfile, bundle: true, format: "esm", platform: "node" });
  afterAll(() => rmSync(dir, { recursive: true }));

  return (args, { env = {}, fileBlocks = 0 } = {}) => {
    const limit = fileBlocks > 0 ? ["sh", "-c", `ulimit -f ${fileBlocks}; exec "$@"`, "sh"] : [];
    const [program, ...rest] = [...limit, process.execPath, outfile, ...args];
    const child = spawn(program, rest, {
      // The machine's own variables, such as extra certificates, can triple the time that Node takes to start.
      env: { TMPDIR: process.env.TMPDIR, ...env },
      stdio: ["ignore", "pipe", "inherit"],
    });
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
    const lines = () => output.split("\n").slice(0, -1);
    const ended = once(child, "close").then(lines);
    const kill = () => {
      child.kill("SIGKILL");
      return ended;
    };
    onTestFinished(async () => void (await kill()));
    const line = (index = 0) => vi.waitUntil(() => lines()[index], { timeout: 60_000, interval: 5 });
    return { pid: child.pid, ended, kill, line };
  };
}
