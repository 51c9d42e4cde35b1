import { dirname, resolve } from "node:path";
import { messageOf, UsageError } from "../goal/errors";
import { isRecord } from "../goal/is-record";
import type { GoalOptions } from "../goal/settings";
import { oneLine } from "../goal/text";
import { notificationsSchema, shellConfigSchema } from "./config-schema";
import { explore } from "./explorer";
import { GOAL_FLAGS } from "./goal-flags";
import { type KeyOverrides, keysSchema } from "./keys";
import { didYouMean } from "./nearest";
import { describeValue, parseDurationValue, parseOptionValue, refuseNoBreakSpace } from "./option-values";

export interface Notifications {
  bell: boolean;
  osc: boolean;
  title: boolean;
}

/** A key that the file leaves out is absent here too. */
export interface ConfigFile {
  path: string;
  options: GoalOptions;
  shell: {
    theme?: string;
    keys?: KeyOverrides;
    notify?: string | null;
    notifications?: Partial<Notifications>;
    keepRunning?: boolean;
    idleTimeout?: number;
  };
}

const EXPECTED: Readonly<Record<string, string>> = {
  $schema: "a path or an address",
  theme: "a theme's name",
  keys: 'keys by action, such as { "prefix": "ctrl+g" }',
  notify: "a command",
  keepRunning: "true or false",
  idleTimeout: "a duration such as 90s, 15m or 2h, up to 24d",
  notifications: "true or false, for all or for each of bell, osc and title",
};

export function readConfigFile(dir: string, places: string[]): ConfigFile | undefined {
  const found = explore(dir, places);
  if (found === undefined) return undefined;
  try {
    return interpret(found.path, found.data);
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${found.path}: ${messageOf(error)}`) : error;
  }
}

function interpret(path: string, data: unknown): ConfigFile {
  if (!isRecord(data))
    throw new UsageError(`the config is ${describeValue(data)}; expected settings by name, such as maxPasses.`);
  refuseUnknownKeys(data, "", [...GOAL_FLAGS.map(({ key }) => key), ...Object.keys(shellConfigSchema.shape)]);
  refuseUnknownKeys(data.keys, "keys.", Object.keys(keysSchema.shape));
  refuseUnknownKeys(data.notifications, "notifications.", Object.keys(notificationsSchema.shape));
  const given = GOAL_FLAGS.filter(({ key }) => key in data);
  const options = Object.fromEntries(given.map((flag) => [flag.key, parseOptionValue(flag, data[flag.key], flag.key)]));
  return { path, options, shell: interpretShell(path, data) };
}

function interpretShell(path: string, data: Record<string, unknown>): ConfigFile["shell"] {
  const result = shellConfigSchema.safeParse(Object.fromEntries(Object.entries(data).filter(isSet)));
  if (!result.success) {
    const name = String(result.error.issues[0]?.path[0]);
    throw new UsageError(
      `${name} is ${isRecord(data[name]) ? "not valid" : describeValue(data[name])}; expected ${EXPECTED[name]}.`,
    );
  }
  const { theme, keys, notify, notifications, keepRunning, idleTimeout } = result.data;
  if (notify) refuseNoBreakSpace(notify, "notify");
  const all =
    typeof notifications === "boolean"
      ? { bell: notifications, osc: notifications, title: notifications }
      : notifications;
  return {
    ...(theme !== undefined && { theme: /^[^~].*[\\/]/.test(theme) ? resolve(dirname(path), theme) : theme }),
    ...(keys !== undefined && { keys }),
    ...(notify !== undefined && { notify }),
    ...(all !== undefined && { notifications: all }),
    ...(keepRunning !== undefined && { keepRunning }),
    ...(idleTimeout !== undefined && { idleTimeout: parseDurationValue(idleTimeout, "idleTimeout") }),
  };
}

function refuseUnknownKeys(data: unknown, prefix: string, known: string[]): void {
  const unknown = isRecord(data) ? Object.keys(data).find((key) => !known.includes(key)) : undefined;
  if (unknown === undefined) return;
  const hint = didYouMean(unknown, known) || ` The keys are ${known.join(", ")}.`;
  throw new UsageError(`unknown key "${prefix}${oneLine(unknown, 60)}".${hint}`);
}

/** YAML gives null for a key whose entries are all commented out. Only for `notify` does null mean something. */
function isSet([key, value]: [string, unknown]): boolean {
  return value !== null || key === "notify";
}
