import * as z from "zod/mini";

export const actorSchema = z.enum(["person", "agent"]);
export type Actor = z.infer<typeof actorSchema>;

export const statusSchema = z.enum(["draft", "active", "paused", "blocked", "review", "complete", "cancelled"]);
export type Status = z.infer<typeof statusSchema>;

export const outcomeSchema = z.enum([
  "achieved",
  "error",
  "blocked",
  "exhausted",
  "stalled",
  "review",
  "cancelled",
  "interrupted",
]);
export type Outcome = z.infer<typeof outcomeSchema>;

export const basisSchema = z.enum(["proved", "tested", "inspected", "approved"]);
export type Basis = z.infer<typeof basisSchema>;

export const requirementSchema = z.object({
  id: z.string(),
  text: z.string(),
  by: actorSchema,
  /** What the agent says meets it. */
  evidence: z.nullable(z.string()),
});
export type Requirement = z.infer<typeof requirementSchema>;

export const RESOLUTION_STATUSES = ["resolved", "merged", "renamed", "duplicate", "superseded"] as const;

export const resolutionSchema = z.object({
  status: z.enum(RESOLUTION_STATUSES),
  resolution: z.string(),
  evidence: z.array(z.string()),
  target: z.nullable(z.string()),
});
export type Resolution = z.infer<typeof resolutionSchema>;

/** Remaining work (`T1`), a discovered issue (`I1`) or a blocker (`B1`). Items change state but are never deleted. */
export const queueItemSchema = z.object({
  id: z.string(),
  kind: z.enum(["task", "issue", "blocker"]),
  text: z.string(),
  by: actorSchema,
  /** `dropped`: the agent removed it without doing it. `struck`: the person did. */
  state: z.enum(["open", "done", "dropped", "struck"]),
  resolution: z.nullable(resolutionSchema),
});
export type QueueItem = z.infer<typeof queueItemSchema>;

/** Lists of the agent's own words, which only grow. */
export const NOTE_LISTS = [
  "scope",
  "mustNotRegress",
  "constraints",
  "currentEnvironment",
  "requiredTools",
  "validationProof",
  "verificationResults",
  "requirementCoverage",
  "inspectionEvidence",
  "resolvedIssues",
  "doneSoFar",
  "completionAudit",
] as const;
export type NoteList = (typeof NOTE_LISTS)[number];
export type Notes = Record<NoteList, string[]>;

export const auditLineSchema = z.object({
  line: z.enum(["claim", "inspection", "coverage", "queue", "checks", "integrity", "paths", "inspector", "basis"]),
  ok: z.boolean(),
  /** Set on a line that does not hold only because it has not been judged yet. */
  pending: z.optional(z.boolean()),
  detail: z.string(),
  /** Whether the line rests on what goal-shell saw, or on the agent's word. */
  source: z.enum(["observed", "claimed"]),
  evidence: z.array(z.string()),
});
export type AuditLine = z.infer<typeof auditLineSchema>;

export function isFinal(status: Status): boolean {
  return status === "complete" || status === "cancelled";
}
