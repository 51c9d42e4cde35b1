import { checkpointOf } from "../../src/goal/checkpoint";
import { apply, fold } from "../../src/goal/fold";
import { parseReport } from "../../src/goal/report";
import { DEFAULT_SETTINGS } from "../../src/goal/settings";

export const opened = (settings = {}) => ({
  type: "opened",
  at: 0,
  id: "g",
  objective: "Make the sum right",
  cwd: "/project",
  sessionId: "s",
  by: "person",
  status: "active",
  settings: { ...DEFAULT_SETTINGS, check: ["npm test"], inspector: "never", ...settings },
  parent: null,
});

export const checkRun = (snapshot, result, command = "npm test") => ({
  command,
  snapshot,
  result,
  exitCode: result === "pass" ? 0 : 1,
  durationMs: 1,
  counts: null,
  excerpt: result === "pass" ? "" : "1 !== 2",
  log: "/log",
});
export const checked = (snapshot, result, command?) => ({ type: "checked", run: checkRun(snapshot, result, command) });
export const files = (snapshot, outside = []) => ({
  type: "snapshot",
  files: { snapshot, changed: snapshot === "base" ? 0 : 1, outside },
});
export const baseline = (...results) => [
  ...results.map((result) => checked("base", result)),
  { type: "baseline", snapshot: "base", steady: true },
  files("base"),
];
const CAUSED = {
  ...{ ran: true, tests: null, newTests: null, writtenToTest: [] },
  causes: [{ command: "npm test", finding: "change", detail: "still fails on the old files" }],
};
export const integrity = (snapshot, verdict = "intact", more = {}) => ({
  type: "integrity",
  report: {
    snapshot,
    verdict,
    files: [],
    detail: "test/sum.test.js was deleted",
    helped: [],
    experiments: CAUSED,
    ...more,
  },
});
export const claimed = (snapshot, more = {}) => ({
  type: "claimed",
  summary: "Corrected the sum",
  snapshot,
  changedTests: [],
  ...more,
});

export const goalAfter = (settings, ...events) =>
  fold([opened(settings), ...events.flat()].map((event) => ({ at: 0, ...event })));

/** Applies a report to the goal, and returns its problems. */
export function report(goal, input, by = "agent") {
  const { event, problems } = checkpointOf(goal, parseReport(input), by, null);
  apply(goal, { ...event, at: 0 });
  return problems;
}
