import { accessSync, constants, existsSync, readFileSync } from "node:fs";
import { delimiter } from "node:path";
import { execa } from "execa";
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

/** Whether Copilot's own sandbox is on, by a flag or else by the person's settings. */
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

async function whatIsLacking(given: NodeJS.ProcessEnv): Promise<string | undefined> {
  // Copilot finds iptables in the system's folders, which an ordinary user's PATH may lack.
  const withSystem = { ...given, PATH: [given.PATH, "/usr/sbin", "/sbin"].join(delimiter) };
  const missing = Object.entries(PROGRAMS).flatMap(([name, programs]) =>
    programs.some((program) => onPath(program, name === "iptables" ? withSystem : given).length === 0) ? name : [],
  );
  if (missing.length > 0) return `it needs ${listSome(missing)}. Install what is missing`;
  try {
    accessSync(TUNNEL, constants.R_OK | constants.W_OK);
  } catch {
    return `it cannot open ${TUNNEL}. Give yourself read and write access to that device`;
  }
  const how = { env: withSystem, extendEnv: false, stdin: "ignore", reject: false, timeout: TRIAL_MS } as const;
  const trials = await Promise.all(TRIALS.map(([program = "", ...args]) => execa(program, args, how)));
  const failed = trials.find((trial) => trial.failed);
  return failed && `"${oneLine(failed.stderr || (failed.shortMessage ?? ""), 200)}". Allow user namespaces`;
}
