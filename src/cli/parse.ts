// Commander's parser is not used: it would slow `goalctl status`, and take the `--json` in `--done --json` for a value.

import { itemHere } from "../backlog/find-item";
import { flagNamed, GOAL_FLAGS } from "../config/goal-flags";
import { didYouMean } from "../config/nearest";
import { UsageError } from "../goal/errors";
import { oneLine } from "../goal/text";
import { stateHome } from "../store/home";
import { callerOf, type WhichFlags } from "./caller";
import { COMMON_FLAGS, type Flag, type Invocation, keyOf, type Verb } from "./verb";

const LOOKS_LIKE_A_FLAG = /^--[\w-]*(=|$)/;

/** Parses the words after the verb. Returns undefined when they ask for help. */
export async function parse(
  verb: Verb,
  argv: readonly string[],
  env: NodeJS.ProcessEnv,
): Promise<Invocation | undefined> {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const [own, after] = [argv.slice(0, end), argv.slice(end + 1)];
  const known = new Map(
    [...(verb.flags ?? []), ...COMMON_FLAGS].flatMap((flag) => flag.names.map((name) => [name, flag])),
  );
  const takesValue = (name: string): boolean => known.get(name)?.value !== undefined;
  if (own.some((word, at) => word === "--help" || (word === "-h" && !takesValue(own[at - 1] ?? "")))) return undefined;

  // This import is lazy to keep the parsing of goal flags out of the `goalctl status` build.
  const { options, rest } = verb.goalFlags
    ? (await import("../config/goal-options")).takeGoalFlags(own, { takesValue })
    : { options: {}, rest: own };
  const flags: Record<string, unknown> = {};
  const operands: string[] = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name, inline] = /^(--?[a-z][\w-]*)(?:=(.*))?$/is.exec(word) ?? [];
    if (name === undefined) {
      operands.push(word);
      continue;
    }
    const flag = known.get(name);
    if (flag === undefined) throw unknownFlag(verb, name, [...known.keys()]);
    if (flag.value === undefined && inline !== undefined) throw new UsageError(`${name} takes no value.`);
    store(flags, flag, flag.value === undefined ? true : (inline ?? requireValue(name, rest.shift())));
  }
  if (!verb.copilotFlags) operands.push(...after);
  if (known.has("--id") && flags.id === undefined && startsWithItem(verb, operands, flags, env))
    flags.id = operands.shift();
  checkOperands(verb, operands);
  const copilotArgs = verb.copilotFlags ? after : [];
  return { verb: verb.name, operands, flags, options, copilotArgs, json: flags.json === true, env };
}

function requireValue(name: string, value: string | undefined): string {
  if (value !== undefined && !LOOKS_LIKE_A_FLAG.test(value)) return value;
  throw new UsageError(`${name} needs a value. For one that starts with two dashes, write ${name}=VALUE.`);
}

function store(flags: Record<string, unknown>, flag: Flag, value: string | true): void {
  if (flag.choices !== undefined && !flag.choices.includes(String(value)))
    throw new UsageError(
      `${flag.names[0]} is "${oneLine(String(value), 60)}"; expected one of ${flag.choices.join(", ")}.`,
    );
  const key = keyOf(flag);
  flags[key] = flag.repeatable ? [...((flags[key] as string[] | undefined) ?? []), value] : value;
}

/** As in `diff 2` and `reject 2 "Fix this"`. A note in several words may itself start with an item's key. */
function startsWithItem(
  { operands: notation, goalFlags }: Verb,
  [first = "", ...rest]: readonly string[],
  flags: WhichFlags,
  env: NodeJS.ProcessEnv,
): boolean {
  if (goalFlags || first === "" || /\s/.test(first) || rest.length !== (notation === undefined ? 0 : 1)) return false;
  return itemHere(stateHome(env), callerOf(flags, env).cwd, first) !== undefined;
}

function checkOperands({ name, operands: notation = "" }: Verb, given: readonly string[]): void {
  const wanted = notation.split(" ").filter(Boolean);
  const missing = wanted[given.length];
  const extra = notation.includes("...") ? undefined : given[wanted.length];
  if (missing?.startsWith("<"))
    throw new UsageError(`${name} needs a ${missing.replace(/[<>.]/g, "")}. ${seeHelp(name)}`);
  if (extra !== undefined)
    throw new UsageError(
      `${name} did not expect "${oneLine(extra, 60)}". Put text with spaces in quotes. ${seeHelp(name)}`,
    );
}

function unknownFlag(verb: Verb, name: string, names: string[]): UsageError {
  const goalFlags = verb.goalFlags ? GOAL_FLAGS.map(({ flag }) => flag) : [];
  const hint = flagNamed(name)
    ? " Goal flags go with run, open and set."
    : didYouMean(name, [...names, ...goalFlags]) || (verb.copilotFlags ? " Copilot's flags go after --." : "");
  return new UsageError(`${verb.name} has no flag ${oneLine(name, 60)}.${hint} ${seeHelp(verb.name)}`);
}

function seeHelp(verb: string): string {
  return `See \`goalctl ${verb} --help\`.`;
}
