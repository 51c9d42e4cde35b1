import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { candidates } from "./candidates";
import { confine } from "./confine";
import type { Confiner } from "./confiner";

const TRIAL_MS = 60_000;
const found = new Map<string, Promise<Confiner | undefined>>();

/** Returns the best way to confine a command that works on this machine. Each is tried once in a process. */
export function findConfiner(env: NodeJS.ProcessEnv): Promise<Confiner | undefined> {
  const { programs, confiners } = candidates(env);
  const key = programs.join(delimiter);
  if (!found.has(key)) found.set(key, firstThatWorks(confiners, env));
  return found.get(key) as Promise<Confiner | undefined>;
}

const REMEDIES: Partial<Record<NodeJS.Platform, string>> = {
  linux: "allow user namespaces or use a kernel with Landlock (5.13 or later)",
  darwin: "run goal-shell outside any other sandbox",
  win32: "run goal-shell in WSL 2",
};

/** What to do on a machine that cannot confine a command, as the end of a sentence. */
export function howToGetConfinement(): string {
  const remedy = REMEDIES[process.platform] ?? "run goal-shell on Linux or macOS";
  return `${remedy}, or pass --confine off on a machine that you can throw away`;
}

async function firstThatWorks(confiners: readonly Confiner[], env: NodeJS.ProcessEnv): Promise<Confiner | undefined> {
  for (const confiner of confiners) if (await works(confiner, env)) return confiner;
  return undefined;
}

/** Only a trial can tell: a container or a security module may forbid any one of the steps. */
async function works(confiner: Confiner, env: NodeJS.ProcessEnv): Promise<boolean> {
  const outside = await mkdtemp(join(tmpdir(), "goal-shell-trial-"));
  const confined = await confine(confiner, { writable: [], network: "own" }, { cwd: "/", env });
  try {
    const [program = "", ...args] = [...confined.prefix, "/bin/sh", "-c", ': > "$0"', join(outside, "written")];
    await execa(program, args, { env, extendEnv: false, stdio: "ignore", timeout: TRIAL_MS, reject: false });
    return confined.hasStarted() && !existsSync(join(outside, "written"));
  } finally {
    await Promise.all([confined.remove(), rm(outside, { recursive: true, force: true })]);
  }
}
