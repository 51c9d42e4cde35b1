// A command is stored as it was typed, since it has to run. A view of the goal has its secrets masked.
import { UsageError } from "./errors";
import type { Goal } from "./goal";
import { MASK } from "./known-secrets";
import { redactCommand } from "./redact";
import type { GoalOptions, Settings } from "./settings";

const TERMS = ["check", "guard", "measure", "serve", "serveUrl"] as const;

/** Masks each command that the goal has or once had, wherever `view` has it. */
export function withMaskedCommands<View>(view: View, { settings, steering }: Goal): View {
  const earlier = steering.flatMap((entry) =>
    entry.kind === "changed" && TERMS.some((term) => term === entry.term) ? [entry.from].flat() : [],
  );
  const masks = masksOf([...commandsIn(settings), ...earlier]);
  return masks.size === 0 ? view : replacing(view, masks);
}

/** A form that was filled from the view gives the masked commands back. Each stands for the one that it replaced. */
export function withTypedCommands(options: GoalOptions, known: Settings): GoalOptions {
  const typed = new Map([...masksOf(commandsIn(known))].map(([command, masked]) => [masked, command]));
  if (typed.size === 0) return options;
  if (commandsIn(options).some((command) => command.includes(MASK) && !typed.has(command)))
    throw new UsageError(`${MASK} stands for a secret. To change that command, type the secret in its place again.`);
  return replacing(options, typed);
}

function commandsIn(options: GoalOptions): string[] {
  return TERMS.flatMap((term) => options[term] ?? []);
}

function masksOf(commands: readonly unknown[]): Map<string, string> {
  const texts = commands.filter((command) => typeof command === "string");
  return new Map(texts.map((text) => [text, redactCommand(text)] as const).filter(([text, masked]) => text !== masked));
}

function replacing<Value>(value: Value, texts: ReadonlyMap<string, string>): Value {
  return JSON.parse(JSON.stringify(value, (_, each) => texts.get(each) ?? each));
}
