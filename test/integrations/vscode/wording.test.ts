import fc from "fast-check";
import { expect, test } from "vitest";
import { version } from "../../../package.json";
import { openGoal } from "../../../src/engine/open-goal";
import { viewOf } from "../../../src/goal/view-of";
import { approvalQuestion } from "../../../src/integrations/vscode/approval";
import { displayOnly } from "../../../src/integrations/vscode/display-only";
import { MANIFEST } from "../../../src/integrations/vscode/manifest";
import { auditRows, goalRows, needsPerson, queueRows, statusBarText } from "../../../src/integrations/vscode/rows";
import { updateOffer } from "../../../src/integrations/vscode/update-offer";
import { readGoal } from "../../../src/store/lookup";
import { createSandbox } from "../../support/sandbox";

function sampleGoal(changes = {}) {
  const { goalHome, dir } = createSandbox({}, { git: false });
  const draft = { objective: "Handle CRLF", options: { check: ["npm test"], require: ["Keeps LF"] } };
  const report = { remaining: ["Split\nlines"], discoveredIssues: ["A BOM"], blockers: ["No sample file"] };
  const { id } = openGoal(goalHome, { draft, cwd: dir, by: "person", report });
  return { ...viewOf(readGoal(goalHome, id)), ...changes };
}

test("no text can become a link or an icon, however it is disguised", () => {
  const pieces = fc.constantFrom("[x", "]", "(", "command:quit)", "$", "\x00", "\x1b[0m", "\u202e", "\n");
  const texts = fc.array(pieces, { maxLength: 12 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(texts, (text) => !/\]\(|\$\(/.test(displayOnly(text))),
    { seed: 7, numRuns: 2000 },
  );
  expect(displayOnly("See [why](command:quit)")).toBe("See [why] (command:quit)");
});

test("the queue lists blockers first, each item on one line", () => {
  expect(queueRows(sampleGoal()).map(({ label, detail }) => `${label} (${detail})`)).toEqual([
    "No sample file (B1 · blocker)",
    "A BOM (I1 · issue)",
    "Split lines (T1)",
  ]);
});

test("a gap is shown as pending until the agent claims, and as overridden once approved", () => {
  const queueLine = (changes) => auditRows(sampleGoal(changes)).find(({ id }) => id === "queue");
  expect(queueLine({}).icon[0]).toBe("circle-large-outline");
  expect(queueLine({ summary: "All done" }).icon[0]).toBe("error");
  expect(queueLine({ overrides: ["queue"] }).detail).toMatch(/^overridden: /);
});

test("a goal without a check says that nothing can prove it", () => {
  const labels = (goal) => goalRows(goal, false, 0).map(({ label }) => label);
  expect(labels(sampleGoal())).toEqual(["Active", "Used", "npm test", "Requirements"]);
  expect(labels(sampleGoal({ checks: [] }))).toContain("No check");
});

test("the status bar calls for the person, except when they paused the goal themselves", () => {
  const stalled = sampleGoal({ status: "paused", outcome: "stalled" });
  expect(statusBarText(stalled)).toBe("$(debug-pause) Goal: paused, stalled · 0/1 checks");
  expect([stalled, { ...stalled, outcome: "interrupted" }].map(needsPerson)).toEqual([true, false]);
});

test("approval names each overridden line, and warns of files that the audit has not seen", () => {
  const goal = sampleGoal();
  expect(approvalQuestion(goal, false).detail).toMatch(/• tasks closed: .*• checks: /s);
  const holding = { ...goal, audit: goal.audit.map((line) => ({ ...line, ok: line.line !== "basis" })) };
  expect(approvalQuestion(holding, false).button).toBe("Approve");
  expect(approvalQuestion(holding, true)).toEqual({
    button: "Override and Approve",
    detail: expect.stringContaining("Files have changed"),
  });
});

test("an update is offered for an older runtime or another build, never for a newer one", () => {
  const offer = (state, installed) => updateOffer({ state, version: installed, targets: ["cli"], launcher: "" });
  expect(offer("stale", "0.0.9")).toContain("in Copilot is 0.0.9");
  expect(offer("stale", version)).toContain("another build");
  expect([offer("stale", "100.0.0"), offer("current", version), offer("missing", null)].filter(Boolean)).toEqual([]);
});

test("the manifest has copilot-goal-system's reference names, and its buttons name commands that it declares", () => {
  const { languageModelTools, commands, menus, viewsWelcome } = MANIFEST.contributes;
  expect(languageModelTools.map((tool) => tool.toolReferenceName)).toEqual(
    ["Status", "Open", "Checkpoint", "Update", "Finish", "Close", "Block", "Cancel"].map((verb) => `goal${verb}`),
  );
  const used = JSON.stringify([menus, viewsWelcome]).match(/(?<=command"?:"?)goalShell\.\w+/g);
  expect(commands.map(({ command }) => command)).toEqual(expect.arrayContaining([...new Set(used)]));
  expect(used).toContain("goalShell.approve");
});

test("the audit is in the pane's words", () => {
  const labels = auditRows(sampleGoal()).map(({ label }) => label);
  expect(labels.slice(0, 4)).toEqual(["says done", "read the code", "requirements", "tasks closed"]);
});
