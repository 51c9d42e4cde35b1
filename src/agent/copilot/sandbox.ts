import { accessSync, constants, existsSync, readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import { listSome, oneLine } from "../../goal/text";
import { splitArgs } from "./arguments";
import { userFiles } from "./config-files";
import { copilotHome } from "./environment";
import { onPath } from "./locate";

/** What `copilot help sandbox` asks for on Linux, with the package that has each program. */
const PROGRAMS = {
  bubblewrap: ["bwrap"],
  slirp4netns: ["slirp4netns"],
  "util-linux": ["unshare", "nsenter"],
  iptables: ["iptables", "ip6tables", "iptables-restore", "ip6tables-restore"],
};
const TUNNEL = "/dev/net/tun";
/** Installed programs may still be forbidden their namespaces, as in a container or under AppArmor. */
const TRIALS = [
  ["bwrap", "--unshare-user", "--unshare-net", "--ro-bind", "/", "/", "true"],
  ["unshare", "--user", "--map-current-user", "--keep-caps", "--net", "iptables", "--list-rules"],
];
const TRIAL_MS = 60_000;

export function usesSandbox(args: readonly string[], env: NodeJS.ProcessEnv): boolean {
  const flag = splitArgs(args).findLast(({ name }) => name === "--sandbox" || name === "--no-sandbox");
  if (flag !== undefined) return flag.name === "--sandbox";
  const files = userFiles(copilotHome(env)).settings.filter((path) => existsSync(path));
  return files.some((path) => parse(readFileSync(path, "utf8"))?.sandbox?.enabled === true);
}

/** Says why the sandbox cannot work here. Copilot itself would start, and fail every command. */
export async function sandboxFault(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (process.platform !== "linux") return undefined;
  const lacking = await whatIsLacking(env);
  return lacking && `Copilot's sandbox cannot work on this machine: ${lacking}, or give Copilot --no-sandbox.`;
}

async function whatIsLacking(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const missingFrom = (PATH: string | undefined): string[] =>
    Object.entries(PROGRAMS).flatMap(([name, programs]) =>
      programs.some((program) => onPath(program, { PATH }).length === 0) ? name : [],
    );
  // Debian keeps iptables in a folder that an ordinary user's PATH lacks.
  const [uninstalled, unreachable] = [missingFrom(`${env.PATH}:/usr/sbin`), missingFrom(env.PATH)];
  if (uninstalled.length > 0) return `it needs ${listSome(uninstalled)}. Install what is missing`;
  if (unreachable.length > 0) return `it needs ${listSome(unreachable)} on PATH. Add /usr/sbin to PATH`;
  try {
    accessSync(TUNNEL, constants.R_OK | constants.W_OK);
  } catch {
    return `it cannot open ${TUNNEL}. Give yourself read and write access to that device`;
  }
  const how = { env, extendEnv: false, stdin: "ignore", reject: false, timeout: TRIAL_MS } as const;
  const { execa } = await import("execa");
  const trials = await Promise.all(TRIALS.map(([program = "", ...args]) => execa(program, args, how)));
  const failed = trials.find((trial) => trial.failed);
  return failed && `"${oneLine(failed.stderr || (failed.shortMessage ?? ""), 200)}". Allow user namespaces`;
}
