import { createHash } from "node:crypto";
import { join } from "node:path";
import { GoalError, messageOf } from "../goal/errors";
import type { SuggestedCheck } from "../goal/settings";
import type { ConfigFile } from "./config-file";
import { findProjectConfig } from "./find-config";
import { GOAL_FLAGS } from "./goal-flags";
import { formatOptionValue } from "./option-values";
import { configDir, PROJECT_FILES, projectDirs } from "./places";
import { readStored, writeStored } from "./stored-values";

export interface Project {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** The person is shown this before they trust a project config. */
export interface ProjectRequest {
  path: string;
  commands: SuggestedCheck[];
  /** Each of the other settings is listed as `name: value`. */
  settings: string[];
  /** Identifies the content. Pass it to `trustProject`, so that only what was shown is trusted. */
  hash: string;
}

/** Trusts the project's config until its settings change, and returns all that it sets. */
export async function trustProject({ cwd, env, hash }: Project & { hash?: string }): Promise<ProjectRequest> {
  const file = await findProjectConfig(cwd);
  if (file === undefined)
    throw new GoalError(`There is no project config to trust in ${cwd}. Create .goal-shellrc.json first.`);
  const request = describeRequest(file, hashOf(file));
  if (hash !== undefined && hash !== request.hash) {
    throw new GoalError(`${file.path} has changed since it was shown, so it was not trusted. Look at it again.`);
  }
  await record(env, file.path, request.hash);
  return request;
}

/** Returns the path that is no longer trusted, if there was one. The file itself may be broken or gone. */
export async function revokeTrust({ cwd, env }: Project): Promise<string | undefined> {
  const trusted = await readStored("trust", env);
  for (const dir of projectDirs(cwd)) {
    const paths = PROJECT_FILES.map((place) => join(dir, place)).filter((path) => path in trusted);
    for (const path of paths) await record(env, path, undefined);
    if (paths.length > 0) return paths[0];
  }
  return undefined;
}

export async function isTrusted(file: ConfigFile, env: NodeJS.ProcessEnv): Promise<boolean> {
  return (await readStored("trust", env))[file.path] === hashOf(file);
}

/** Hashes the settings alone, so that comments, the order of keys and the rest of package.json do not count. */
export function hashOf({ options, shell }: ConfigFile): string {
  return createHash("sha256")
    .update(JSON.stringify([options, shell]))
    .digest("hex");
}

export function describeRequest({ path, options, shell }: ConfigFile, hash: string): ProjectRequest {
  const commands = (["check", "guard"] as const).flatMap((role) =>
    (options[role] ?? []).map((command) => ({ command, role, source: path })),
  );
  const isListed = (key: string): boolean => commands.some(({ role }) => role === key);
  const settings = [
    ...GOAL_FLAGS.filter(({ key }) => key in options && !isListed(key)).map(
      (flag) => `${flag.key}: ${formatOptionValue(flag, options[flag.key])}`,
    ),
    ...Object.entries(shell).map(
      ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
    ),
  ];
  return { path, commands, settings, hash };
}

async function record(env: NodeJS.ProcessEnv, path: string, hash: string | undefined): Promise<void> {
  try {
    await writeStored("trust", env, path, hash);
  } catch (error) {
    throw new GoalError(
      `Cannot save the trust in ${configDir(env)}: ${messageOf(error)}. Make it writable, or set GOAL_SHELL_HOME.`,
    );
  }
}
