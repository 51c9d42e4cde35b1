import { resolve } from "node:path";
import { UsageError } from "../../goal/errors";
import { withCredentialNames } from "../../process/credentials";
import { FLAGS, flagsOfUse, LONG_NAMES, SUBCOMMANDS } from "./flags";

/** What a Copilot command line asks for. A flag that was not given is null. */
export interface CopilotArgs {
  /** No goal can be held: this is a subcommand, a server mode, a remote session, help or the version. */
  direct: boolean;
  remote: string | null;
  prompt: string | null;
  interactivePrompt: string | null;
  directory: string | null;
  /** It comes from `--session-id`, `--new-session-id`, or a `--resume` that gives a whole id. */
  sessionId: string | null;
  /** Copilot opens an earlier session, by `--resume` or `--continue`. */
  resumes: boolean;
  continues: boolean;
  /** What `--resume` was given: a name, an id or the start of one. */
  resumeName: string | null;
  worktree: boolean;
  trustsFolder: boolean;
  autopilot: boolean;
  screenReader: boolean;
  mayEdit: boolean;
  /** A list of tools keeps the goal's finish tool from the model, although its server runs. */
  hidesGoalTools: boolean;
  model: string | null;
}

/** One flag with its values. A word that belongs to no flag has a null `name`. `words` are as they were typed. */
export interface CopilotArg {
  name: string | null;
  values: string[];
  words: string[];
}

const COVERS_FINISH = /(?:^|,)\s*(?:goal|goal-goal_system_finish|mcp:\*)\s*(?:,|$)/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/**
 * Whether the word after this one is its value, whatever it looks like. False for flags whose value is optional, such
 * as `--resume` and `--allow-tool`: those never take a word that starts with a dash.
 */
export function takesValue(flag: string): boolean {
  const last = flagsIn(flag).at(-1);
  return last !== undefined && last.values.length === 0 && FLAGS.get(last.name ?? "")?.values === "one";
}

export function readCopilotArgs(args: readonly string[], env: NodeJS.ProcessEnv = process.env): CopilotArgs {
  const parsed = splitArgs(args);
  const has = (...names: string[]): boolean => parsed.some(({ name }) => name !== null && names.includes(name));
  const all = (name: string): string[] => parsed.flatMap((arg) => (arg.name === name ? arg.values : []));
  const last = (name: string): string | null => all(name).at(-1) ?? null;
  const remote = flagsOfUse("remote").find((name) => has(name)) ?? null;
  // Copilot takes a bare word only as a subcommand, so it is left to run or refuse any such word.
  const hasBareWord = parsed.some(({ name, words }) => name === null && words[0] !== "--");
  const [available, excluded] = [all("--available-tools").join(), all("--excluded-tools").join()];
  return {
    direct: hasBareWord || remote !== null || has(...flagsOfUse("no-session")),
    remote,
    prompt: last("--prompt"),
    interactivePrompt: last("--interactive"),
    directory: last("-C"),
    sessionId:
      last("--session-id") ?? last("--new-session-id") ?? all("--resume").findLast((value) => UUID.test(value)) ?? null,
    resumes: has("--resume", "--continue"),
    continues: has("--continue"),
    resumeName: last("--resume"),
    worktree: has("--worktree"),
    trustsFolder: has("--trust-folder"),
    autopilot: has("--autopilot") || last("--mode") === "autopilot",
    screenReader: has("--screen-reader"),
    mayEdit:
      has("--yolo", "--allow-all", "--allow-all-tools", "--assisted-approval") ||
      all("--allow-tool").some((tools) => /(?:^|,)\s*(?:write\b|shell\s*(?:,|$))/.test(tools)) ||
      /^(?:true|1|yes|on|y)$/i.test(env.COPILOT_ALLOW_ALL?.trim() ?? ""),
    hidesGoalTools: COVERS_FINISH.test(excluded) || (available !== "" && !COVERS_FINISH.test(available)),
    model: last("--model"),
  };
}

export function refuseRemote({ remote }: CopilotArgs): void {
  if (remote === null) return;
  throw new UsageError(
    `${remote} makes Copilot work on another machine, where a goal's checks cannot see the files. Leave out ${remote}, or leave out the goal.`,
  );
}

/** `--config-dir` moves Copilot's home, and so its transcripts, just as COPILOT_HOME does. */
export function withConfigDir(env: NodeJS.ProcessEnv, args: readonly string[]): NodeJS.ProcessEnv {
  const folder = splitArgs(args).findLast(({ name }) => name === "--config-dir")?.values[0];
  return folder === undefined ? env : { ...env, COPILOT_HOME: resolve(folder) };
}

/** Notes what `--secret-env-vars` names, so that it is kept from the checks too. */
export function withSecretNames(env: NodeJS.ProcessEnv, args: readonly string[]): NodeJS.ProcessEnv {
  const lists = splitArgs(args).flatMap(({ name, values }) => (name === "--secret-env-vars" ? values : []));
  return withCredentialNames(env, lists.join().match(/[^\s,]+/g) ?? []);
}

/** The arguments without the named flags and their values. Either spelling of a flag removes both. */
export function withoutFlags(args: readonly string[], names: readonly string[]): string[] {
  const unwanted = names.map((name) => LONG_NAMES[name] ?? name);
  return splitArgs(args).flatMap(({ name, words }) => (name !== null && unwanted.includes(name) ? [] : words));
}

/** Groups each flag with its values, as Copilot does. Names are in their long form. */
export function splitArgs(args: readonly string[]): CopilotArg[] {
  const parsed: CopilotArg[] = [];
  let flagsEnded = false;
  for (const word of args) {
    const open = parsed.at(-1);
    if (open !== undefined && accepts(open, word)) {
      open.values.push(word);
      open.words.push(word);
      continue;
    }
    flagsEnded ||= word === "--";
    const flags = flagsEnded ? [] : flagsIn(word);
    parsed.push(...(flags.length > 0 ? flags : [{ name: null, values: [], words: [word] }]));
  }
  return parsed;
}

function accepts({ name, values, words }: CopilotArg, word: string): boolean {
  if (name === null) return false;
  const takes = FLAGS.get(name)?.values;
  if (takes === "one") return values.length === 0;
  const hasAttachedValue = values.length === words.length;
  if (word.startsWith("-") || hasAttachedValue) return false;
  // A flag from a newer Copilot may take values, so the words after it stay with it.
  if (takes === undefined) return !SUBCOMMANDS.has(word);
  return takes === "many" || (takes === "optional" && values.length === 0);
}

/** The flags in one word: `--model=x`, `-pTEXT`, or several short ones as in `-sp`. */
function flagsIn(word: string): CopilotArg[] {
  const [, long, attached] = /^(--[^=]+)(?:=(.*))?$/s.exec(word) ?? [];
  if (long !== undefined) return [{ name: long, values: attached === undefined ? [] : [attached], words: [word] }];
  if (!/^-[^-]/.test(word)) return [];

  const short = word.slice(0, 2);
  const rest = word.slice(2);
  const name = LONG_NAMES[short] ?? short;
  if (rest === "") return [{ name, values: [], words: [word] }];
  if (FLAGS.get(name)?.values !== "none") {
    return [{ name, values: [rest.replace(/^=/, "")], words: [word] }];
  }
  return [{ name, values: [], words: [short] }, ...flagsIn(`-${rest}`)];
}
