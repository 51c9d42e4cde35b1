/** What a Copilot command line asks for. A flag that was not given is null. */
export interface CopilotArgs {
  /** No session for a goal to hold: a subcommand, a server mode, help or the version. */
  direct: boolean;
  prompt: string | null;
  interactivePrompt: string | null;
  directory: string | null;
  /** From `--session-id`, or a `--resume` that gives a whole id. */
  sessionId: string | null;
  /** It opens an earlier session, by `--resume`, `--continue` or `--connect`. */
  resumes: boolean;
  continues: boolean;
  /** What `--resume` was given: a name, an id or the start of one. */
  resumeName: string | null;
  /** It works in a git worktree that it makes. */
  worktree: boolean;
  autopilot: boolean;
  screenReader: boolean;
  /** Some permission lets it change files without asking. */
  mayEdit: boolean;
  model: string | null;
}

/** One flag with its values, or one other word, whose `name` is null. `words` are as they were typed. */
export interface CopilotArg {
  name: string | null;
  values: string[];
  words: string[];
}

function setOf(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}

// From `copilot --help`; a test holds these to it.
const ONE_VALUE = setOf(`--interactive --prompt --model --reasoning-effort --effort --context --auto-tier --agent --name
  --session-id -C --log-dir --extension-sdk-path --log-level --stream --output-format --add-dir --attachment
  --disable-mcp-server --add-github-mcp-toolset --add-github-mcp-tool --plugin-dir --additional-mcp-config
  --mcp-github-auth --max-autopilot-continues --mode --environment-host --environment-compute-id --dynamic-retrieval
  --enable-mcp-server --max-ai-credits --usage-output-file --config-dir --prefer-version --host --port`);
const OPTIONAL_VALUE = setOf("--resume --connect --share --bash-env --mouse --worktree");
const MANY_VALUES = setOf(
  "--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url",
);
const DIRECT = ["--help", "--version", "--acp", "--environment-host", "--server", "--headless"];
const LONG_NAMES: Readonly<Record<string, string>> = {
  "-v": "--version",
  "-i": "--interactive",
  "-p": "--prompt",
  "-s": "--silent",
  "-r": "--resume",
  "-n": "--name",
  "-h": "--help",
};
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/**
 * Whether the word after this one is its value, whatever it looks like. False for flags whose value is optional, such
 * as `--resume` and `--allow-tool`: those never take a word that starts with a dash.
 */
export function takesValue(flag: string): boolean {
  const last = flagsIn(flag).at(-1);
  return last !== undefined && last.values.length === 0 && ONE_VALUE.has(last.name ?? "");
}

export function readCopilotArgs(args: readonly string[], env: NodeJS.ProcessEnv = process.env): CopilotArgs {
  const parsed = splitArgs(args);
  const has = (...names: string[]): boolean => parsed.some(({ name }) => name !== null && names.includes(name));
  const all = (name: string): string[] => parsed.flatMap((arg) => (arg.name === name ? arg.values : []));
  const last = (name: string): string | null => all(name).at(-1) ?? null;
  return {
    // Copilot takes no bare words but subcommands, so one that we do not know is its to run or refuse.
    direct: has(...DIRECT) || parsed.some(({ name, words }) => name === null && words[0] !== "--"),
    prompt: last("--prompt"),
    interactivePrompt: last("--interactive"),
    directory: last("-C"),
    sessionId: last("--session-id") ?? all("--resume").findLast((value) => UUID.test(value)) ?? null,
    resumes: has("--resume", "--continue", "--connect"),
    continues: has("--continue"),
    resumeName: last("--resume"),
    worktree: has("--worktree"),
    autopilot: has("--autopilot") || last("--mode") === "autopilot",
    screenReader: has("--screen-reader"),
    mayEdit:
      has("--yolo", "--allow-all", "--allow-all-tools", "--assisted-approval") ||
      all("--allow-tool").some((tools) => /(?:^|,)\s*(?:write\b|shell\s*(?:,|$))/.test(tools)) ||
      /^(?:true|1|yes|on|y)$/i.test(env.COPILOT_ALLOW_ALL?.trim() ?? ""),
    model: last("--model"),
  };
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
  if (ONE_VALUE.has(name)) return values.length === 0;
  const hasAttachedValue = values.length === words.length;
  if (word.startsWith("-") || hasAttachedValue) return false;
  return MANY_VALUES.has(name) || (OPTIONAL_VALUE.has(name) && values.length === 0);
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
  if (name === short || ONE_VALUE.has(name) || OPTIONAL_VALUE.has(name)) {
    return [{ name, values: [rest.replace(/^=/, "")], words: [word] }];
  }
  return [{ name, values: [], words: [short] }, ...flagsIn(`-${rest}`)];
}
