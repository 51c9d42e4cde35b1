import { expect, test } from "vitest";
import { approval, audit, conclusion } from "../../src/goal/audit";
import { checkState } from "../../src/goal/check-state";
import { baseline, checked, claimed, files, goalAfter, integrity, report } from "../support/journal-events";

const AUTO = { inspector: "auto" };
const work = [
  { type: "looked", files: ["sum.js"] },
  files("new"),
  checked("new", "pass"),
  claimed("new"),
  integrity("new"),
];
const inspected = (verdict, snapshot = "new") => ({
  type: "inspected",
  inspection: { snapshot, verdict, findings: "R1 unmet" },
});
const failing = (goal) =>
  audit(goal).findings.flatMap(({ ok, line, settledBy }) => (ok || settledBy === "later" ? [] : line));

test("a check that went from failing to passing on changed files proves the goal", () => {
  expect(conclusion(goalAfter({}, baseline("fail"), work))).toMatchObject({ type: "completed", basis: "proved" });
});

test.each([
  ["was green at the baseline", {}, baseline("pass"), []],
  ["was flaky at the baseline", {}, baseline("pass", "fail"), []],
  ["could not start at the baseline", {}, baseline("unstartable"), []],
  [
    "ran while the files moved",
    {},
    [checked("base", "fail"), { type: "baseline", snapshot: "base", steady: false }],
    [],
  ],
  ["was added later", {}, baseline(), []],
  ["is only a guard", { check: [], guard: ["npm test"] }, baseline("fail"), []],
  ["needed --allow-edits", {}, baseline("fail"), [integrity("new", "intact", { helped: ["npm test"] })]],
])("a check that %s proves nothing: the Inspector or the person decides", (_name, settings, start, more) => {
  expect(audit(goalAfter({ ...AUTO, ...settings }, start, work, more))).toMatchObject({
    basis: null,
    verdict: "inspect",
  });
  expect(audit(goalAfter({ ...AUTO, ...settings }, start, work, more, inspected("pass")))).toMatchObject({
    basis: "inspected",
    verdict: "accepted",
  });
  expect(audit(goalAfter({ ...settings, inspector: "never" }, start, work, more)).verdict).toBe("review");
});

test("an edit after a green run makes the check stale and voids the claim", () => {
  const goal = goalAfter({}, baseline("fail"), work, files("newer"));
  expect(checkState(goal, "npm test")).toBe("stale");
  expect(failing(goal)).toEqual(["claim", "checks"]);
});

test("a check must be green `repeat` times in a row, and red and green on one snapshot is flaky", () => {
  const twice = [baseline("fail"), work, checked("new", "pass")];
  expect(failing(goalAfter({ repeat: 3 }, ...twice))).toEqual(["checks"]);
  expect(failing(goalAfter({ repeat: 2 }, ...twice))).toEqual([]);
  const flaky = goalAfter(AUTO, baseline("fail"), checked("new", "fail"), work, inspected("pass"));
  expect({ state: checkState(flaky, "npm test"), basis: audit(flaky).basis }).toEqual({ state: "flaky", basis: null });
});

test("the Inspector never overrules a red check, and its verdict on a snapshot cannot be re-rolled", () => {
  const red = goalAfter(
    AUTO,
    baseline("fail"),
    files("new"),
    checked("new", "fail"),
    claimed("new"),
    inspected("pass"),
  );
  expect(audit(red)).toMatchObject({ basis: null, verdict: "refused" });
  expect(audit(goalAfter(AUTO, baseline("pass"), work, inspected("fail"), inspected("pass"))).verdict).toBe("refused");
});

test.each(["blocked", "none"])("an Inspector's %s goes to review", (verdict) => {
  expect(conclusion(goalAfter(AUTO, baseline("pass"), work, inspected(verdict)))).toMatchObject({ outcome: "review" });
});

test("the Inspector reads a proved goal too, and only its silence lets that goal complete", () => {
  const after = (inspector, ...verdicts) =>
    audit(
      goalAfter(
        { inspector },
        baseline("fail"),
        work,
        verdicts.map((one) => inspected(one)),
      ),
    );
  expect(after("auto")).toMatchObject({ basis: "proved", verdict: "inspect" });
  expect(after("auto", "pass")).toMatchObject({ basis: "proved", verdict: "accepted" });
  expect(after("auto", "fail").verdict).toBe("refused");
  expect(after("auto", "blocked").verdict).toBe("review");
  expect(after("auto", "none")).toMatchObject({ basis: "proved", verdict: "accepted" });
  expect(after("always", "none").verdict).toBe("review");
  expect(after("never").verdict).toBe("accepted");
});

test("a broken check is told once, then goes to review; a declared or inconclusive one goes there at once", () => {
  const broken = [baseline("fail"), work, integrity("new", "broken", { files: ["test/sum.test.js"] })];
  const first = audit(goalAfter({}, ...broken));
  expect(first.verdict).toBe("refused");
  const told = { type: "claim-refused", told: first.findings.flatMap(({ doubt }) => doubt ?? []) };
  expect(audit(goalAfter({}, ...broken, told, claimed("new"))).verdict).toBe("review");
  expect(audit(goalAfter({}, ...broken, claimed("new", { changedTests: ["It was wrong"] }))).verdict).toBe("review");
  expect(audit(goalAfter({}, baseline("fail"), work, integrity("new", "review"))).verdict).toBe("review");
});

test.each(["done", "All fixed.", "", "ok"])("the summary %j is no claim", (summary) => {
  expect(failing(goalAfter({}, baseline("fail"), work, claimed("new", { summary })))).toEqual(["claim"]);
});

test("where there is a transcript, the agent's own word is no inspection", () => {
  const unseen = work.slice(1);
  const spent = { type: "spent", key: "k", credits: 1, tokens: 1, source: "main" };
  const [watched, unwatched] = [[spent], []].map((more) => {
    const goal = goalAfter({}, baseline("fail"), unseen, more);
    report(goal, { inspectionEvidence: ["Read src/sum.js"] });
    return failing(goal);
  });
  expect({ watched, unwatched }).toEqual({ watched: ["inspection"], unwatched: [] });
});

test("files that cannot be read are unknown, never unchanged", () => {
  const goal = goalAfter({}, baseline("fail"), work, { type: "snapshot", files: null, error: "git failed" });
  expect(conclusion(goal)?.type).not.toBe("completed");
});

test("an approval lists what it overrides, and a forged completion changes nothing", () => {
  const events = [baseline("fail"), files("new"), checked("new", "fail")];
  const approved = approval(goalAfter({}, ...events));
  expect(approved).toMatchObject({ basis: "approved", reason: expect.stringMatching(/overriding claim.*checks/) });
  expect(goalAfter({}, ...events, approved).status).toBe("complete");
  expect(goalAfter({}, ...events, { ...approved, basis: "proved" }).status).toBe("active");
});
