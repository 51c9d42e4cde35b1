import { spawn } from "node:child_process";
import { oneLine } from "../goal/text";

type Inhibitor = readonly [program: string, ...args: string[]];

const systemdInhibit = (what: string): Inhibitor => [
  "systemd-inhibit",
  `--what=${what}`,
  "--who=goal-shell",
  "--why=A goal is being worked on",
  "cat",
];
/** The flags are ES_CONTINUOUS and ES_SYSTEM_REQUIRED. They hold until the thread ends. */
const STAY_AWAKE = `$api = Add-Type -PassThru -Name Power -MemberDefinition '[DllImport("kernel32")] public static extern uint SetThreadExecutionState(uint flags);'
if ($api::SetThreadExecutionState(2147483649) -eq 0) { exit 1 }
[void][Console]::In.ReadToEnd()`;

/** Each holds off sleep until its input closes, so the machine may sleep again even if this process is killed. */
const INHIBITORS: Partial<Record<NodeJS.Platform, readonly Inhibitor[]>> = {
  darwin: [["caffeinate", "-i", "-s", "cat"]],
  // Outside a desktop session, as under ssh or cron, systemd's usual policy allows only the second.
  linux: [systemdInhibit("idle:sleep"), systemdInhibit("idle")],
  win32: [
    [
      "powershell.exe",
      "-NoProfile",
      "-NonInteractive",
      "-EncodedCommand",
      Buffer.from(STAY_AWAKE, "utf16le").toString("base64"),
    ],
  ],
};
/** A container or server with no login manager has nothing that would put it to sleep. */
const NEVER_SLEEPS = /Failed to connect to (\w+ (scope )?)?bus|not been booted with systemd/i;

/** Keeps the machine awake until the result is called. `onRefused` gets a sentence if the system does not allow it. */
export function keepAwake(env: NodeJS.ProcessEnv, onRefused: (warning: string) => void): () => void {
  let release = (): void => {};
  let isReleased = false;
  const tryEach = ([[program, ...args] = [""], ...others]: readonly Inhibitor[]): void => {
    if (program === "") return;
    // Ctrl+C is for the goal. On Windows a detached PowerShell would have no console, and end at once.
    const detached = process.platform !== "win32";
    const child = spawn(program, args, { env, stdio: ["pipe", "ignore", "pipe"], detached, windowsHide: true });
    let said = "";
    child.stderr.on("data", (chunk) => {
      said += chunk;
    });
    child.on("error", () => {}).unref();
    child.stdin.on("error", () => {});
    child.on("close", () => {
      if (isReleased || child.pid === undefined || NEVER_SLEEPS.test(said)) return;
      if (others.length > 0) return tryEach(others);
      const why = oneLine(said, 100) || "it ended";
      onRefused(`${program} cannot keep this machine awake (${why}). If the machine sleeps, the work waits for it.`);
    });
    release = () => {
      child.stdin.end();
      child.stderr.destroy();
    };
  };
  tryEach(INHIBITORS[process.platform] ?? []);
  return () => {
    isReleased = true;
    release();
  };
}
