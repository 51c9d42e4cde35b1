import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { makePrivateDir, PRIVATE_FILE } from "../store/files";
import { stateHome } from "../store/home";
import { STOP_SIGNALS } from "./interruptible";
import { EXIT_CODES, note, print } from "./output";

/** What a background command tells the one that started it. `dir` is where its log belongs. */
interface UnderWay {
  dir: string;
  result: object;
  text: string;
}

const MARK = "GOAL_SHELL_BACKGROUND";
let mustReport = process.env[MARK] === String(process.ppid);
delete process.env[MARK];

/** Lets the command that started this one in the background return. It does nothing in any other process. */
export function reportUnderWay(underWay: UnderWay): void {
  if (mustReport && process.connected) process.send?.(underWay, () => process.connected && process.disconnect());
  mustReport = false;
}

/**
 * Runs this same command again without `--background`, apart from the terminal, until it reports that it is under way.
 * If it ends first, its output and exit code become this one's.
 */
export async function startInBackground(json: boolean, env: NodeJS.ProcessEnv): Promise<number> {
  const folder = join(stateHome(env), "starting");
  makePrivateDir(folder);
  const [out, log] = ["out", "log"].map((ending) => join(folder, `${randomUUID()}.${ending}`)) as [string, string];
  const files = [out, log].map((path) => openSync(path, "a", PRIVATE_FILE));
  const args = process.argv.slice(1);
  const child = spawn(process.execPath, args.toSpliced(args.indexOf("--background"), 1), {
    env: { ...env, [MARK]: String(process.pid) },
    stdio: [process.stdin.isTTY ? "ignore" : "inherit", ...files, "ipc"],
    detached: true,
    windowsHide: true,
  });
  for (const fd of files) closeSync(fd);
  for (const signal of STOP_SIGNALS) process.once(signal, () => child.kill(signal));
  note("Starting in the background. This returns once the checks have run and Copilot has its first prompt.");

  const [first] = (await Promise.race([once(child, "message"), once(child, "exit")])) as [UnderWay | number | null];
  try {
    const said = readFileSync(log);
    if (first === null || typeof first === "number") {
      process.stderr.write(said);
      process.stdout.write(readFileSync(out));
      return first ?? EXIT_CODES.error;
    }
    const kept = join(first.dir, "background.log");
    renameSync(log, kept);
    child.unref();
    process.stderr.write(said);
    print(json, { ok: true, ...first.result, pid: child.pid, log: kept }, `${first.text}\nIts progress is in ${kept}`);
    return 0;
  } finally {
    for (const path of [out, log]) rmSync(path, { force: true });
  }
}
