import { dirname } from "node:path";
import { coverPrefix, keeping } from "../../process/confinement/cover";
import { coverAround } from "../../workspace/copies/original";
import { copilotHome } from "./environment";
import type { CopilotCommand } from "./locate";
import { usesSandbox } from "./sandbox";

export interface Start {
  cwd: string;
  env: NodeJS.ProcessEnv;
  args: readonly string[];
  /** The folder that it works on, if that is not `cwd`. */
  project?: string;
}

/**
 * The command for a Copilot that works in a copy whose files name the person's folder, which it is then kept out of.
 * Copilot's own sandbox does that too, and cannot start inside Landlock or `sandbox-exec`.
 */
export function covered(copilot: CopilotCommand, { cwd, env, args, project = cwd }: Start): CopilotCommand {
  const cover = coverAround(project);
  if (cover === undefined || usesSandbox(args, env)) return copilot;
  const words = [copilot.command, ...copilot.args];
  const socket = env.GOAL_SHELL_SOCKET?.startsWith("/") ? [dirname(env.GOAL_SHELL_SOCKET)] : [];
  const own = { writable: [cwd, copilotHome(env), ...socket], readable: words.map((path) => dirname(path)) };
  const [command = "", ...rest] = [...coverPrefix(keeping(cover, own), env), ...words];
  return { command, args: rest };
}
