import * as z from "zod/mini";
import { GOAL_FLAGS, type GoalFlag } from "./goal-flags";
import { keysSchema } from "./keys";
import { CLEARABLE, leastCount, MAX_COUNTS } from "./option-values";

const text = z.string().check(z.minLength(1));
const onOrOff = z.optional(z.boolean());

export const notificationsSchema = z.strictObject({ bell: onOrOff, osc: onOrOff, title: onOrOff });

/** A config file may hold these keys besides the goal flags. */
export const shellConfigSchema = z.object({
  $schema: z.optional(z.string()),
  theme: described(text, "A built-in theme, one in the themes folder, or the path of a theme file"),
  keys: described(keysSchema, "The prefix, and for each action a key or a list of keys"),
  notify: described(z.nullable(text), "A command to run when a goal ends or needs you"),
  keepRunning: described(z.boolean(), "Keep the shell running when its terminal closes, as --keep-running does"),
  idleTimeout: described(
    z.union([text, z.number()]),
    "How long a kept shell waits with no terminal and no open goal before it ends. Default: 1h",
  ),
  notifications: described(
    z.union([z.boolean(), notificationsSchema]),
    "The terminal's bell, desktop notification (osc) and title",
  ),
});

export function configJsonSchema(): object {
  const options = GOAL_FLAGS.map((flag) => [
    flag.key,
    described(optionSchema(flag), `${flag.description}. Default: ${flag.defaultText}`),
  ]);
  const schema = z.strictObject({ ...Object.fromEntries(options), ...shellConfigSchema.shape });
  return { title: "goal-shell config", ...z.toJSONSchema(schema, { target: "draft-7" }) };
}

function optionSchema({ key, kind, valueName }: GoalFlag): z.ZodMiniType {
  const seconds = z.number().check(key === "interval" ? z.nonnegative() : z.positive());
  const schema = {
    list: z.union([text, z.array(text)]),
    count: z
      .int()
      .check(
        leastCount(key) === 0 ? z.nonnegative() : z.positive(),
        z.maximum(MAX_COUNTS[key] ?? Number.MAX_SAFE_INTEGER),
      ),
    amount: z.number().check(z.positive()),
    duration: z.union([z.string().check(z.regex(/^(\d+(\.\d+)?|(\d+(\.\d+)?(ms|[dhms]) ?)+)$/)), seconds]),
    choice: z.enum(valueName?.split("|") ?? []),
    switch: z.boolean(),
    command: text,
    target: text,
    name: text,
    url: text,
  }[kind];
  return CLEARABLE.includes(key) ? z.union([schema, z.literal("none"), z.null()]) : schema;
}

function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> {
  return z.optional(schema).check(z.describe(description));
}
