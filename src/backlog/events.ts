import * as z from "zod/mini";
import { fileChangeSchema } from "../goal/evidence";
import { linesSchema } from "../goal/lines";
import { basisSchema, outcomeSchema } from "../goal/records";

const text = z.string();
const texts = z.array(text);
const limit = z.nullable(z.number());

/** An item of the list under an id that outlasts edits to the list. Here `after` holds such ids. */
export const listedSchema = z.object({
  id: text,
  key: text,
  title: text,
  details: text,
  requirements: texts,
  tasks: texts,
  checks: texts,
  after: texts,
  mark: z.enum(["open", "done", "put-off"]),
  group: z.optional(text),
  /** The title of a landed item that this one may be, reworded. It does not run until the person says that it is new. */
  resembles: z.optional(text),
  /** Its work is to merge the branch with this commit of the person's. */
  merges: z.optional(text),
});
export type Listed = z.infer<typeof listedSchema>;

/**
 * An item's goal, in its copy. `start` is the snapshot of the copy while it still equalled the commit `base`. An item
 * that merges was given the branch as it was at `mergedTip`.
 */
const assignmentSchema = z.object({ goalId: text, base: text, start: text, mergedTip: z.optional(text) });
export type Assignment = z.infer<typeof assignmentSchema>;

/** Hashes of the item's text and of the goal flags, as its goal was last given them. */
const termsSchema = z.object({ text, options: text });
export type Terms = z.infer<typeof termsSchema>;

/** Why finished work goes back to its agent. `guards` are the commands that it broke. */
const failureSchema = z.object({ reason: text, output: text, guards: texts });
export type Failure = z.infer<typeof failureSchema>;

/** All that the report and later items need of a landed item, so that its goal can be pruned. */
export const landingSchema = z.object({
  commit: text,
  basis: basisSchema,
  reason: text,
  summary: text,
  proof: texts,
  files: z.number(),
  paths: z.optional(z.array(fileChangeSchema)),
  caveats: z.optional(texts),
  lines: z.optional(z.nullable(linesSchema)),
  /** Its commit names this in a trailer, by which it is found again after a rebase. */
  goalId: z.optional(text),
  wasInspected: z.optional(z.boolean()),
  /** The commands that passed on it, which later items must not break. Other items' own checks are not among them. */
  passing: texts,
  /** Those of them that were checks, and not mere guards. */
  checks: z.optional(texts),
  /** Its copy is kept, since later items need the packages that were installed there. */
  changedDependencies: z.boolean(),
});
export type Landing = z.infer<typeof landingSchema>;

const faultSchema = z.object({ cause: z.enum(["error", "check-setup", "landing-conflict"]), reason: text });
export type Fault = z.infer<typeof faultSchema>;

const briefSchema = z.object({ objective: z.nullable(text), requirements: texts, notes: text });

/** The Inspector's judgement of the whole branch. `of` is a hash of the objective and the commits that it judged. */
const auditSchema = z.object({ of: text, verdict: z.enum(["pass", "fail", "blocked", "none"]), findings: text });
export type Audit = z.infer<typeof auditSchema>;

const event = <Type extends string, Shape extends z.core.$ZodLooseShape>(
  type: Type,
  shape: Shape,
): z.ZodMiniObject<{ type: z.ZodMiniLiteral<Type> } & Shape> => z.object({ type: z.literal(type), ...shape });

export const eventSchema = z.discriminatedUnion("type", [
  event("created", { root: text, branch: text, base: text }),
  // The branch was merged or deleted. `spentBefore` is what the open goals had cost by then, by item.
  event("night-started", { base: text, spentBefore: z.record(text, z.number()) }),
  // All else has been removed from the journal, and only these items are remembered, as done.
  event("pruned", { done: z.array(listedSchema) }),
  event("listed", { hash: text, items: z.array(listedSchema), brief: z.optional(briefSchema) }),
  event("run-started", {
    command: text,
    options: text,
    totalCredits: limit,
    totalTime: limit,
    audits: z.optional(z.boolean()),
  }),
  event("spent", { credits: z.number(), by: z.enum(["planner", "inspector"]) }),
  event("audited", { audit: auditSchema, addsItem: z.boolean() }),
  event("time-passed", { ms: z.number() }),
  // `ranOut`: nothing cut the run short, so its ending follows from the state of the items.
  event("run-ended", { outcome: outcomeSchema, reason: text, ranOut: z.optional(z.boolean()) }),

  event("goal-opened", { item: text, work: assignmentSchema, terms: termsSchema }),
  event("goal-resumed", { item: text, terms: termsSchema }),
  event("work-kept", { item: text, commit: text, branch: text }),
  event("not-landed", { item: text, cause: text, fault: z.nullable(faultSchema) }),
  event("sent-back", { item: text, failure: failureSchema, credits: z.number() }),
  // This is written before the branch moves, so that a later run can tell whether it did.
  event("landing", { item: text, landing: landingSchema }),
  // `queued`: the branch is checked out, so its commit waits until the branch has `caught-up`.
  event("landed", { item: text, credits: z.number(), queued: z.optional(z.boolean()) }),
  event("caught-up", {}),
  event("recommitted", { item: text, commit: text, basis: basisSchema }),
  // Its commit has left the branch. With `goesBack` its agent gets it again; otherwise it is set aside.
  event("taken-off", { item: text, failure: failureSchema, goesBack: z.boolean() }),
  // The person sent a landed item back. Its commit stays until a new one takes its place.
  event("rejected", { item: text }),
  // What the person wants changed in work whose goal is over. Its next goals are told, until it lands.
  event("noted", { item: text, note: text }),
  // The person's `commit` has all of the branch up to `tip`.
  event("merged", { commit: text, tip: text }),
  event("pushed", { tip: text }),

  // The person's requests, which any process may write.
  event("added", { listed: listedSchema }),
  event("skipped", { item: text, dropped: z.optional(z.boolean()) }),
  event("retried", { item: text }),
  event("moved", { item: text, by: z.number() }),
  event("stop-asked", {}),
]);
export type BacklogEvent = z.infer<typeof eventSchema>;
