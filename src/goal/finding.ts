import type { StopCause } from "./causes";
import type { AuditLine } from "./records";

/** An audit line, and who can settle it. */
export interface Finding extends AuditLine {
  /** `later`: it is not judged until other lines hold. */
  settledBy: "nobody" | "agent" | "person" | "inspector" | "later";
  /** Set on a doubt that the agent hears once; claiming over the same doubt again calls the person. */
  doubt?: string;
  /** The code for a review that it calls for, where the line alone does not say. */
  cause?: StopCause;
}

export type Judgement = Pick<Finding, "ok" | "detail" | "evidence" | "settledBy" | "doubt" | "cause">;

export function holds(detail: string, evidence: string[] = []): Judgement {
  return { ok: true, settledBy: "nobody", detail, evidence };
}

export function gap(settledBy: Finding["settledBy"], detail: string, evidence: string[] = []): Judgement {
  return { ok: false, settledBy, detail, evidence };
}

export function doubt(told: ReadonlySet<string>, key: string, detail: string, evidence: string[] = []): Judgement {
  return { ...gap(told.has(key) ? "person" : "agent", detail, evidence), doubt: key };
}
