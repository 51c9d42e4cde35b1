import { join } from "node:path";
import type { GoalOptions } from "../goal/settings";
import type { ConfigFile, Notifications } from "./config-file";
import { findProjectConfig, findUserConfig } from "./find-config";
import type { KeyOverrides } from "./keys";
import { configDir } from "./places";
import { splitByTrust } from "./split-by-trust";
import { describeRequest, hashOf, isTrusted, type Project, type ProjectRequest } from "./trust";

export type { Notifications } from "./config-file";

export interface Config {
  /** These are the user's options, overridden by those of the project's that are trusted or only stricter. */
  options: GoalOptions;
  /** These settings of the project's config are ignored until it is trusted. */
  untrusted: ProjectRequest | null;
  theme: string | undefined;
  keys: KeyOverrides;
  /** This command runs when a goal ends or needs the person. */
  notify: string | null;
  notifications: Notifications;
  themesDir: string;
  keepRunning: boolean;
  /** A kept shell ends after this many milliseconds with no terminal and nothing to do. */
  idleTimeout: number;
}

/** Rejects with a `UsageError` that names the file and the cause. */
export async function loadConfig({ cwd, env }: Project): Promise<Config> {
  const user = await findUserConfig(env);
  const defaults: Config = {
    options: {},
    untrusted: null,
    theme: undefined,
    keys: {},
    notify: null,
    notifications: { bell: true, osc: true, title: true },
    themesDir: join(configDir(env), "themes"),
    keepRunning: false,
    idleTimeout: 3_600_000,
  };
  const config = user ? overlay(defaults, user) : defaults;
  const project = await findProjectConfig(cwd);
  if (project === undefined) return config;

  const { allowed, withheld } = splitByTrust(project, config.options);
  const needsTrust = Object.keys({ ...withheld.options, ...withheld.shell }).length > 0;
  if (!needsTrust || (await isTrusted(project, env))) return overlay(config, project);
  return { ...overlay(config, allowed), untrusted: describeRequest(withheld, hashOf(project)) };
}

function overlay(config: Config, { options, shell }: ConfigFile): Config {
  const protect = options.protect && [...new Set([...(config.options.protect ?? []), ...options.protect])];
  return {
    ...config,
    ...shell,
    options: { ...config.options, ...options, ...(protect && { protect }) },
    keys: { ...config.keys, ...shell.keys },
    notifications: { ...config.notifications, ...shell.notifications },
  };
}
