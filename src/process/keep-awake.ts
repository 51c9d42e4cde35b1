import { spawn } from "node:child_process";

/** Each holds off sleep for as long as the command after it runs. */
const INHIBITORS: Partial<Record<NodeJS.Platform, readonly [string, ...string[]]>> = {
  darwin: ["caffeinate", "-i", "-s"],
  linux: ["systemd-inhibit", "--what=idle:sleep", "--who=goal-shell", "--why=A goal is being worked on"],
};

/** Keeps the machine awake until the result is called, where the system has a program for that. */
export function keepAwake(env: NodeJS.ProcessEnv): () => void {
  const [program, ...args] = INHIBITORS[process.platform] ?? [];
  if (program === undefined) return () => {};
  // `cat` ends when its input closes, so the machine may sleep again even if this process is killed.
  const child = spawn(program, [...args, "cat"], { env, stdio: ["pipe", "ignore", "ignore"], detached: true });
  child.on("error", () => {}).unref();
  child.stdin.on("error", () => {});
  return () => void child.stdin.end();
}
