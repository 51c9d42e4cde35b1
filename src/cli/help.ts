import { Command, Option } from "commander";
import { type FlagGroup, flagGroups } from "../config/flag-groups";
import { GOAL_FLAGS, type GoalFlag } from "../config/goal-flags";
import { COMMON_FLAGS, type Flag, type Verb } from "./verb";

/** The commands that a person needs on most days. */
const LEADING: Readonly<Record<string, readonly string[]>> = {
  "Start work:": ["run", "plan", "backlog", "prove"],
  "See how it went:": ["status", "diff", "receipt"],
  "Decide:": ["approve", "reject", "tell", "commit"],
};
/** Every other command is only named, in the line of its group. */
const GROUPS: Readonly<Record<Verb["group"], string>> = {
  Run: "Run",
  Read: "Read",
  Decide: "Steer",
  "Set up": "Set up",
  Report: "For the agent",
};
const ABOUT =
  "Keeps GitHub Copilot CLI working on one goal until checks prove it done. " +
  "A check is a command that must succeed, such as your tests. A pass is one round of the agent's work.";
const EXAMPLES = [
  'run "Make the tests pass" --check "npm test" -- --allow-all-tools',
  'plan "Add CSV export" --run --check "npm test" -- --allow-all-tools',
  "run --help",
];
const OPTIONS = `
Options:
  -h, --help     Show help; after a command, that command's own
  -V, --version  Print the version
  --self-test    Say that goalctl can start`;
const EXITS = `Exit codes: 0 done, 1 failed, 2 wrong usage, 3 blocked, 4 exhausted, 5 stalled,
6 review, 7 cancelled, 130 interrupted. Code 4 means that a limit was reached,
5 that the agent made no progress, and 6 that the work waits for your review.`;

export const GOAL_FLAG_ROWS: readonly Flag[] = GOAL_FLAGS.map(rowOf);

export function overview(verbs: readonly Verb[]): string {
  const program = new Command("goalctl")
    .usage("<command> [options]")
    .description(ABOUT)
    .helpCommand(false)
    .configureHelp({ subcommandTerm: (command) => command.name(), visibleOptions: () => [] });
  for (const [heading, names] of Object.entries(LEADING)) {
    for (const verb of names.flatMap((name) => verbs.filter((each) => each.name === name)))
      program.command(verb.name).description(verb.summary).helpGroup(heading);
  }
  const others = verbs.filter(({ name }) => !Object.values(LEADING).flat().includes(name));
  const rows = Object.entries(GROUPS).map(([group, label]) => {
    const names = others.filter((verb) => verb.group === group).map(({ name }) => name);
    return `  ${label.padEnd(15)}${names.join(", ")}`;
  });
  return [program.helpInformation(), "More commands:", ...rows, OPTIONS, examplesText(EXAMPLES), "", EXITS].join("\n");
}

export function verbHelp(verb: Verb): string {
  const usage = [verb.operands, "[options]", verb.copilotFlags && "[-- copilot flags]"].filter(Boolean).join(" ");
  const commands = verb.operands?.startsWith("<command>") ? `\n\nIts commands are ${verb.words?.join(", ")}.` : "";
  const command = new Command(`goalctl ${verb.name}`).usage(usage).description(`${verb.summary}.${commands}`);
  command.helpOption("-h, --help", "Show this help");
  const [first, ...rest] = verb.goalFlags ? flagGroups() : [];
  const addGroup = ({ title, flags }: FlagGroup): void => {
    for (const flag of flags) command.addOption(optionOf(rowOf(flag)).helpGroup(`${title}:`));
  };
  if (first !== undefined) addGroup(first);
  for (const flag of [...(verb.flags ?? []), ...COMMON_FLAGS]) command.addOption(optionOf(flag));
  for (const group of rest) addGroup(group);
  // The examples come first, since some verbs have pages of flags.
  const examples = examplesText(verb.examples ?? []);
  return command
    .helpInformation()
    .replace(/\n[A-Z][^\n]*:\n {2}-/, (start) => `${examples && `${examples}\n`}${start}`)
    .trimEnd();
}

function rowOf({ flag, valueName, repeatable, description, defaultText, kind }: GoalFlag): Flag {
  return {
    names: [flag],
    // The choices follow the description, so that one long flag does not narrow every row.
    value: kind === "choice" ? "WHICH" : (valueName ?? undefined),
    repeatable,
    fallback: ["none", "off"].includes(defaultText) ? undefined : defaultText,
    choices: kind === "choice" ? valueName?.split("|") : undefined,
    description,
  };
}

function optionOf({ names: [name, ...aliases], value, repeatable, choices, fallback, description }: Flag): Option {
  const remarks = [
    choices?.join(", "),
    fallback !== undefined && `default: ${fallback}`,
    repeatable && "repeatable",
    aliases.length > 0 && `also ${aliases.join(", ")}`,
  ].filter(Boolean);
  const text = remarks.length === 0 ? description : `${description} (${remarks.join("; ")})`;
  return new Option(value === undefined ? `${name}` : `${name} <${value}>`, text);
}

function examplesText(examples: readonly string[]): string {
  return examples.length === 0 ? "" : `\nExamples:\n${examples.map((line) => `  goalctl ${line}`).join("\n")}`;
}
