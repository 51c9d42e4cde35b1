import { Command, Option } from "commander";
import { GOAL_FLAGS } from "../config/goal-flags";
import { COMMON_FLAGS, type Flag, type Verb } from "./verb";

const GROUPS: Readonly<Record<Verb["group"], string>> = {
  Run: "Run:",
  Read: "Read:",
  Report: "Report on the work (for the agent or you):",
  Decide: "Decide (for you only, never the agent):",
  "Set up": "Set up:",
};
const ABOUT =
  "Keeps GitHub Copilot CLI working on one goal until checks prove it done. " +
  "A check is a command that must succeed, such as your tests. A pass is one round of the agent's work.";
const EXAMPLES = [
  'run "Make the tests pass" --check "npm test" -- --allow-all-tools',
  "status --watch",
  "receipt > proof.md",
  "open --help",
];
const EXITS = `Exit codes: 0 done, 1 failed, 2 wrong usage, 3 blocked, 4 exhausted, 5 stalled,
6 review, 7 cancelled, 130 interrupted. Code 4 means that a limit was reached,
5 that the agent made no progress, and 6 that the work waits for your review.`;

/** Help and completion need the goal flags in the same form as a verb's own flags. */
export const GOAL_FLAG_ROWS: readonly Flag[] = GOAL_FLAGS.map(
  ({ flag, valueName, repeatable, description, defaultText, kind }) => ({
    names: [flag],
    value: valueName ?? undefined,
    repeatable,
    fallback: defaultText === "none" ? undefined : defaultText,
    choices: kind === "choice" ? valueName?.split("|") : undefined,
    description,
  }),
);

export function overview(verbs: readonly Verb[]): string {
  const program = new Command("goalctl")
    .usage("<command> [options]")
    .description(ABOUT)
    .helpCommand(false)
    .option("-V, --version", "Print the version")
    .option("--self-test", "Say that goalctl can start")
    .helpOption("-h, --help", "Show help; after a command, that command's own")
    .configureHelp({ subcommandTerm: (command) => command.name() });
  for (const [group, heading] of Object.entries(GROUPS)) {
    for (const verb of verbs.filter((verb) => verb.group === group))
      program.command(verb.name).description(verb.summary).helpGroup(heading);
  }
  return `${program.helpInformation()}${examplesText(EXAMPLES)}\n\n${EXITS}`;
}

export function verbHelp(verb: Verb): string {
  const usage = [verb.operands, "[options]", verb.copilotFlags && "[-- copilot flags]"].filter(Boolean).join(" ");
  const command = new Command(`goalctl ${verb.name}`).usage(usage).description(`${verb.summary}.`);
  command.helpOption("-h, --help", "Show this help");
  for (const flag of [...(verb.flags ?? []), ...COMMON_FLAGS]) command.addOption(optionOf(flag));
  for (const flag of verb.goalFlags ? GOAL_FLAG_ROWS : []) command.addOption(optionOf(flag).helpGroup("Goal flags:"));
  // The examples come first, since some verbs have pages of flags.
  const examples = examplesText(verb.examples ?? []);
  return command
    .helpInformation()
    .replace("\nOptions:", () => `${examples && `${examples}\n`}\nOptions:`)
    .trimEnd();
}

function optionOf({ names: [name, ...aliases], value, repeatable, choices, fallback, description }: Flag): Option {
  const remarks = [
    choices !== undefined && !value?.includes("|") && choices.join(", "),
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
