import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelRequest, type Respond, textOf } from "../../src/demo/scripted-model";
import type { Sandbox } from "./sandbox";
import { bash, never, type Step } from "./script";
import { until } from "./until";

/** Which worker is calling, counted from 1; 0 for any other Copilot. Its goal names its copy. */
export function workerOf({ body }: ModelRequest) {
  return Number(/copies\/worker-(\d+)\//.exec(body.messages.map(textOf).join("\n"))?.[1] ?? 0);
}

export const isInspector = ({ lastPrompt }: ModelRequest) => lastPrompt.includes("you are the Inspector");

/** Gives each worker its own script. One with none is never answered. */
export function byWorker(...scripts: Respond[]): Respond {
  return (request) => (scripts[workerOf(request) - 1] ?? never)(request);
}

/** Holds a step back until `condition` holds. */
export const once = (condition: () => unknown, step: Step): Respond => {
  return async (request) => {
    await until(condition);
    return typeof step === "function" ? step(request) : step;
  };
};

/** Has a worker write the process id of its Copilot to a file beside the project. */
export const notePid = (sandbox: Sandbox, name: string) => bash(`echo $PPID > ${join(sandbox.root, name)}`);

export const pidOf = (sandbox: Sandbox, name: string) => Number(readFileSync(join(sandbox.root, name), "utf8"));

export function isAlive(sandbox: Sandbox, name: string) {
  const pid = pidOf(sandbox, name);
  const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)]);
  return /^\s*[^Z\s]/.test(String(stdout));
}

export function copiesLeft(sandbox: Sandbox) {
  const goals = join(sandbox.goalHome, "goals");
  return readdirSync(goals).filter((id) => existsSync(join(goals, id, "copies")));
}
