import * as z from "zod/mini";
import { GoalError } from "../../goal/errors";
import { RESOLUTION_STATUSES } from "../../goal/records";
import type { Call } from "../requests/goal-service";
import { defineTool, type ToolDefinition } from "./shell-tool-list";

/** `lean` has the tools of `full`, each listing only what an agent needs; every argument is still accepted. */
export type ToolSet = "full" | "lean" | "simple";
export type ToolArguments = Record<string, unknown>;

export interface GoalTool {
  definition: ToolDefinition;
  /** Turns a call's arguments into a verb and a report. */
  translate(args: ToolArguments): Pick<Call, "verb" | "input">;
}

type Shape = z.core.$ZodShape;

const about = <Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema =>
  schema.check(z.describe(description)) as Schema;
const text = z.optional(z.string());
const texts = z.optional(z.array(z.string()));

const PLACE = {
  sessionId: about(text, "Your session's id"),
  cwd: about(text, "The project's folder"),
};

const REPORT = {
  objective: text,
  sourcePrompt: text,
  historyNote: text,
  doneSoFar: about(texts, "An id such as T1 closes that task"),
  remaining: about(texts, "Replaces the list"),
  blockers: about(texts, "Replaces the list"),
  requirements: texts,
  requirementCoverage: about(texts, '"R1: what shows it"'),
  inspectionEvidence: about(texts, "What you looked at"),
  discoveredIssues: texts,
  issueResolutions: z.optional(
    z.array(
      z.object({
        covers: about(z.array(z.string()), "Issue ids, such as I1"),
        status: z.optional(z.enum(RESOLUTION_STATUSES)),
        target: text,
        resolution: z.string(),
        evidence: z.array(z.string()),
      }),
    ),
  ),
  resolvedIssues: texts,
  scope: texts,
  mustNotRegress: texts,
  constraints: texts,
  currentEnvironment: texts,
  requiredTools: texts,
  validationProof: texts,
  verificationResults: texts,
  completionAudit: texts,
};

const OPEN_STATUS = z.optional(z.enum(["draft", "active", "blocked"]));
const CLAIM: Shape = {
  summary: about(text, "What was done"),
  changedTests: about(texts, "Each test that had to change, and why"),
};
const STATUS = "Show the open goal, if any.";
const OPEN = "Open a goal, only when the user asks for one.";

/** Returns the tools to list. Where the session is known, no tool asks for it. */
export function goalTools(set: ToolSet, knowsSession: boolean): GoalTool[] {
  const place = knowsSession ? { cwd: PLACE.cwd } : PLACE;
  return set === "simple" ? simpleTools(place) : eightTools(place, set === "lean");
}

function eightTools(place: Shape, lean: boolean): GoalTool[] {
  const tool = (verb: Call["verb"], description: string, shape: Shape, rest: Shape = REPORT): GoalTool => ({
    definition: { ...defineTool(verb, description, { ...(!lean && rest), ...shape, ...place }), ...hintsFor(verb) },
    translate: (input) => ({ verb, input }),
  });
  const { historyNote, doneSoFar, remaining, discoveredIssues, issueResolutions, requirements } = REPORT;
  const { inspectionEvidence, requirementCoverage, blockers } = REPORT;
  const opening = { objective: z.string(), requirements, replaceExisting: z.optional(z.boolean()) };
  const saving = { ...REPORT, completionStatus: OPEN_STATUS };
  const closing = { completionStatus: z.enum(["complete", "blocked", "cancelled"]), summary: text };
  return [
    tool("status", STATUS, {}, {}),
    tool("open", OPEN, opening, saving),
    tool(
      "checkpoint",
      "Save progress. A draft becomes active.",
      { historyNote, doneSoFar, remaining, discoveredIssues, issueResolutions },
      saving,
    ),
    tool("update", "As checkpoint, but a draft stays a draft.", { historyNote }, saving),
    tool("finish", "Say that the goal is done; its checks are then run to confirm it.", {
      ...CLAIM,
      doneSoFar,
      inspectionEvidence,
      requirementCoverage,
    }),
    tool("close", "Finish, block or cancel the goal.", closing, { ...REPORT, ...CLAIM }),
    tool(
      "block",
      "Stop on something that only the user can fix. Name it in blockers.",
      { blockers },
      { ...REPORT, summary: text },
    ),
    tool("cancel", "Give up a goal that you opened. The user's goal is blocked instead.", { summary: text }),
  ];
}

function simpleTools(place: Shape): GoalTool[] {
  const named = (name: string, description: string, shape: Shape): ToolDefinition => ({
    ...defineTool(name, description, { ...shape, ...place }),
    name,
  });
  const { inspectionEvidence, requirementCoverage, doneSoFar } = REPORT;
  const update = {
    status: about(z.enum(["active", "complete", "blocked"]), "complete is confirmed by running the checks"),
    summary: about(z.string(), "What was done, or what blocks the goal"),
    inspectionEvidence,
    requirementCoverage,
    doneSoFar,
  };
  return [
    { definition: { ...named("get_goal", STATUS, {}), ...hintsFor("status") }, translate: () => ({ verb: "status" }) },
    {
      definition: named("create_goal", OPEN, { objective: z.string() }),
      translate: (input) => ({ verb: "open", input }),
    },
    {
      definition: named("update_goal", "Save progress, say that the goal is done, or block it.", update),
      translate: translateUpdate,
    },
  ];
}

function translateUpdate({ status, reason, summary = reason, ...rest }: ToolArguments): Pick<Call, "verb" | "input"> {
  if (status === "complete" || status === "achieved") return { verb: "finish", input: { summary, ...rest } };
  if (status === "blocked") return { verb: "block", input: { blockers: summary, ...rest } };
  if (status === "active" || status === "continue")
    return { verb: "checkpoint", input: { historyNote: summary, ...rest } };
  throw new GoalError("status must be one of active, complete, blocked. Nothing was saved.");
}

function hintsFor(verb: Call["verb"]): Pick<ToolDefinition, "annotations"> {
  return verb === "status" ? { annotations: { readOnlyHint: true } } : {};
}
