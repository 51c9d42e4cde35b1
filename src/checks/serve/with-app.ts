import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "../../goal/duration";
import { quotedCommand } from "../../goal/redact";
import type { Settings } from "../../goal/settings";
import { plainText } from "../../goal/text";
import { findConfiner } from "../../process/confinement/find-confiner";
import { endServer, hostOf, listServers } from "../../process/servers";
import { makePrivateDir } from "../../store/files";
import { stateHome } from "../../store/home";
import { type Lock, tryLock } from "../../store/lock";
import { OutputFile } from "../output-file";
import { type CommandOptions, type CommandResult, runCommand } from "../run-command";
import supervisor from "./supervisor.cjs?raw";

/** The app that a check needs to be running. */
export interface App {
  command: string;
  url: string;
  startMs: number;
  /** The check runs even if the app does not start. */
  optional?: boolean;
}

export interface ServedResult extends CommandResult {
  appOutput?: string;
}

type Fault = { fault: "port-held" | "silent" } | { fault: "exited"; exitCode: number | null };

/** The app gets this much of the check timeout to start, so that a wrong address does not take all of it. */
const START_SHARE = 1 / 3;
const LOCK_POLL_MS = 100;

export function appOf({ serve, serveUrl, checkTimeout }: Settings): App | undefined {
  if (!serve || !serveUrl) return undefined;
  return { command: serve, url: serveUrl, startMs: Math.ceil(checkTimeout * START_SHARE) };
}

/** The app for a run of `timeoutMs` in which it may be unable to start. Half of that time is left for the check. */
export function asOptional(app: App, timeoutMs: number): App {
  return { ...app, optional: true, startMs: Math.min(app.startMs, Math.ceil(timeoutMs / 2)) };
}

/** Runs a command while a freshly started app answers, and ends the app. */
export async function runWithApp(app: App, command: string, options: CommandOptions): Promise<ServedResult> {
  const { env, confine, signal } = options;
  const url = new URL(app.url);
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  const isPrivate = confine?.network === "own" && (await findConfiner(env))?.network === "private";
  await mkdir(options.folder, { recursive: true, mode: 0o700 });
  const lock = isPrivate ? undefined : await takePort(port, env, signal);
  const folder = await mkdtemp(join(options.folder, `${Date.now()}-app-`));
  try {
    // The options are for the project's programs, and may load what only they can.
    const { NODE_OPTIONS, ...plain } = env;
    const settings = { ...app, host: url.hostname.replace(/^\[|\]$/g, ""), port, variables: { NODE_OPTIONS } };
    await writeFile(join(folder, "app.json"), JSON.stringify(settings));
    await writeFile(join(folder, "supervisor.cjs"), supervisor);
    const log = await OutputFile.create(join(folder, "app.log"));
    const run = await runCommand(command, {
      ...options,
      env: plain,
      shell: [process.execPath, join(folder, "supervisor.cjs")],
      confine: confine && { ...confine, writable: [...confine.writable, folder] },
    }).catch(async (error: unknown) => {
      await log.finish();
      throw error;
    });
    const appOutput = plainText(await log.finish());
    const fault: Fault | null = JSON.parse(await readFile(join(folder, "fault.json"), "utf8").catch(() => "null"));
    return { ...run, appOutput, ...(fault && explain(fault, app, port)) };
  } finally {
    lock?.release();
    await rm(folder, { recursive: true, force: true });
  }
}

/** Goals that run side by side take turns with the port, and a server that one of their agents left on it is ended. */
async function takePort(port: number, env: NodeJS.ProcessEnv, signal?: AbortSignal): Promise<Lock> {
  const folder = join(stateHome(env), "ports");
  makePrivateDir(folder);
  for (;;) {
    const attempt = tryLock(join(folder, String(port)));
    if ("lock" in attempt) {
      const left = listServers().filter((server) => server.ports.includes(port) && hostOf(server.env) === "this");
      await Promise.all(left.map(endServer));
      return attempt.lock;
    }
    await sleep(LOCK_POLL_MS, null, { signal }).catch(() => signal?.throwIfAborted());
  }
}

/** An app that crashes is a red check, since the goal may be to mend it. The rest are faults of the set-up. */
function explain(fault: Fault, { command, url, startMs }: App, port: number): Omit<CommandResult, "durationMs"> {
  const app = quotedCommand(command, 60);
  if (fault.fault === "exited") {
    const { exitCode } = fault;
    const output = `${app} ended${exitCode === null ? "" : ` with exit code ${exitCode}`} before ${url} answered.`;
    return { result: exitCode === 126 || exitCode === 127 ? "unstartable" : "fail", exitCode, output };
  }
  const holder = listServers().find(({ ports }) => ports.includes(port));
  const by = holder === undefined ? "another program" : `${quotedCommand(holder.command, 50)}, process ${holder.pid}`;
  const output =
    fault.fault === "port-held"
      ? `Port ${port} is held by ${by}. End it, or give --serve and --serve-url another port.`
      : `${url} did not answer within ${formatDuration(startMs)} of starting ${app}. Check --serve-url, or raise --check-timeout.`;
  return { result: "unstartable", exitCode: null, output };
}
