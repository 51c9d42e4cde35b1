import * as z from "zod/mini";
import type { GoalError, Refusal } from "../goal/errors";
import { actorSchema } from "../goal/records";
import { settingsSchema } from "../goal/settings";
import type { GoalView } from "../goal/view";

export const AGENT_VERBS = ["status", "checkpoint", "update", "finish", "close", "block", "cancel"] as const;
const PERSON_VERBS = ["pause", "resume", "set", "tell", "approve", "reject", "restore"] as const;

/** One verb for one goal, from a tool or from `goalctl`. */
export const requestSchema = z.object({
  verb: z.enum([...AGENT_VERBS, ...PERSON_VERBS]),
  actor: actorSchema,
  /** How an agent's request left Copilot, so that the transcript can tell who made it. */
  via: z.enum(["tool", "command"]),
  goalId: z.optional(z.string()),
  sessionId: z.optional(z.string()),
  /** A report, for the agent's verbs. */
  input: z.optional(z.unknown()),
  /** The person's words, for `tell`, `approve` and `reject`. */
  note: z.optional(z.string()),
  /** For `reject`: the changed tests are accepted. */
  keepTests: z.optional(z.boolean()),
  /** For `restore`. */
  target: z.optional(z.union([z.enum(["best", "undo"]), z.int()])),
  /** For `set`. */
  objective: z.optional(z.string()),
  options: z.optional(z.extend(z.partial(settingsSchema), { require: z.optional(z.array(z.string())) })),
});
export type Request = z.infer<typeof requestSchema>;

export interface Answer {
  text: string;
  refusals?: Refusal[];
}

/** `text` and `error` are written for the actor who asked. */
export type Reply = Pick<Answer, "refusals"> &
  ({ ok: true; text: string; goal: GoalView | null; action: string } | { ok: false; error: string; goal?: GoalView });

export function refusedReply({ message, refusals }: GoalError): Reply & { ok: false } {
  return { ok: false, error: message, ...(refusals.length > 0 && { refusals }) };
}
