import { STATE_FLAGS } from "./predecessor";
import type { Flag } from "./verb";

export const CWD: Flag = { names: ["--cwd"], value: "DIR", description: "Act as if started in this folder" };
export const GOAL_FILE: Flag = { names: ["--goal-file"], value: "PATH", description: "Read the goal from a file" };
export const FORCE: Flag = { names: ["--force"], description: "Go on although a check cannot start or does not end" };
export const OBJECTIVE: Flag = {
  names: ["--objective"],
  value: "TEXT",
  description: "What should be true when it is done",
};

export const WHICH: readonly Flag[] = [
  { names: ["--id"], value: "ID", description: "The goal's id, the start of it, or a backlog item's number" },
  { names: ["--session-id", "--sessionId"], value: "ID", description: "The goal of this Copilot session" },
  CWD,
];

export const INHERITED: readonly Flag[] = [
  ...WHICH,
  { names: ["--stdin"], description: "Read the arguments as one JSON object from stdin" },
  {
    names: ["--input-json"],
    value: "JSON",
    description: "The same object, inline; it overrides stdin, and flags override it",
  },
  ...STATE_FLAGS,
];

/** The key of each flag is the name of a field in the agent's report. */
export const REPORT_FIELDS: readonly Flag[] = [
  OBJECTIVE,
  { names: ["--summary"], value: "TEXT", description: "What was done, or why the goal is closed" },
  { names: ["--note", "--history-note"], key: "historyNote", value: "TEXT", description: "A line for the history" },
  {
    names: ["--status"],
    key: "completionStatus",
    value: "STATUS",
    choices: ["draft", "active", "blocked", "complete", "cancelled"],
    description: "The status to give it",
  },
  list("doneSoFar", "--done", "Finished work; an id such as T1 closes that task"),
  list("remaining", "--remaining --next", "Work left; replaces the list"),
  list("blockers", "--blocker", "What stands in the way; replaces the list"),
  list("discoveredIssues", "--issue", "A problem that was found"),
  list("resolvedIssues", "--resolved --fixed", "A note of a fix; only issueResolutions closes an issue"),
  list("requirements", "--requirement", "A requirement"),
  list("requirementCoverage", "--coverage", 'Evidence for a requirement, as "R1: what shows it"'),
  list("inspectionEvidence", "--inspection --inspect --evidence", "What was looked at"),
  list("changedTests", "--changed-test", "A test that had to change, and why"),
  list("validationProof", "--validation --proof", "How it was validated"),
  list("verificationResults", "--verification --verify", "What the validation showed"),
  list("completionAudit", "--audit", "A closing remark"),
  list("scope", "--scope", "What is in or out of scope"),
  list("mustNotRegress", "--must-not-regress", "What must keep working"),
  list("constraints", "--constraint", "A rule to keep to"),
  list("currentEnvironment", "--environment", "A fact about the environment"),
  list("requiredTools", "--tool", "A tool that the work needs"),
  { names: ["--source-prompt"], value: "TEXT", description: "Accepted, and not stored" },
  { names: ["--replace-existing"], description: "With open: cancel the goal that is open" },
];

export const REPORT: readonly Flag[] = [
  ...REPORT_FIELDS,
  { names: ["--clear-remaining"], description: "Empty the list of remaining work" },
  ...INHERITED,
];

function list(key: string, names: string, description: string): Flag {
  return { names: names.split(" "), key, value: "TEXT", repeatable: true, description };
}
