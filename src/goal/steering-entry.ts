import type { SnapshotId } from "./evidence";
import type { Settings } from "./settings";

/** `require` stands for the list of requirements. */
export type Term = "objective" | "require" | keyof Settings;
export type TermValue = Exclude<Settings[keyof Settings], undefined>;

export type SteeringAct =
  /** `typed` went into the agent's own prompt box; `told` came by `goalctl tell`. `answers` is the agent's question. */
  | { kind: "typed" | "told"; text: string; answers: string | null }
  | { kind: "changed"; term: Term; from: TermValue; to: TermValue }
  /** `keptTests` are the changed test files that the person accepted while sending the rest back. */
  | { kind: "rejected"; text: string; snapshot: SnapshotId | null; keptTests: string[] }
  | { kind: "approved"; text: string }
  | { kind: "resumed" };

/** One thing that the person said or did to a goal after opening it. */
export type SteeringEntry = SteeringAct & { at: string; pass: number };
export type Words = Extract<SteeringEntry, { kind: "typed" | "told" | "rejected" }>;
export type TermChange = Extract<SteeringEntry, { kind: "changed" }>;
