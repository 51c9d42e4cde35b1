import fc from "fast-check";
import { expect, test } from "vitest";
import { readMarker, readVerdict } from "../../src/policy/marker";

test("the marker counts as the closing lines of a message", () => {
  expect(readMarker("Done.\r\n**GOAL_STATUS: achieved**\r\nGOAL_REASON: tests pass\n\n")).toEqual({
    status: "achieved",
    reason: "tests pass",
  });
  expect(readMarker("GOAL_STATUS: blocked")).toEqual({ status: "blocked", reason: "" });
});

test.each([
  "I cannot say GOAL_STATUS: achieved",
  "```\nGOAL_STATUS: achieved\n```",
  "```text\nGOAL_STATUS: achieved",
  "    GOAL_STATUS: achieved",
  "> GOAL_STATUS: achieved",
  "GOAL_STATUS: achieved\nBut two tests still fail.",
  "GOAL_STATUS: achieved|blocked|continue",
  "GOAL_STATUS: not achieved",
])("%j is no claim", (message) => expect(readMarker(message)).toBeUndefined());

test("a verdict is the one closing line, not a mention or the list of choices", () => {
  const replies = [
    "Fine.\nVERDICT: PASS",
    "VERDICT: PASS\nOn reflection, no.",
    "VERDICT: FAIL\nVERDICT: PASS",
    "Not a VERDICT: PASS",
  ];
  expect(replies.map(readVerdict)).toEqual(["pass", undefined, undefined, undefined]);
});

test.each([
  ["VERDICT: FAIL\n\nThe README is missing.", "fail"],
  ["Not met.\n**Final verdict:** FAILED - there is no README", "fail"],
  ["```\nObjective: not met\nVERDICT: FAIL\n```", "fail"],
  ["Earlier verdict: FAIL\nIt is mended.\nVERDICT: PASS", "pass"],
  ["VERDICT: PASS\nVERDICT: FAIL\nVERDICT: BLOCKED\nUse BLOCKED only if you cannot tell.", undefined],
  ["I see no ground for VERDICT: FAIL.", undefined],
])("a failing verdict in the wrong form is not lost: %j", (reply, verdict) => {
  expect(readVerdict(reply)).toBe(verdict);
});

test("no text becomes a marker or a verdict once ordinary words follow it", () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom("GOAL_STATUS: achieved", "GOAL_REASON: x", "VERDICT: PASS", "```", "\n"),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const message = `${pieces.join("\n")}\nStill working.`;
      return readMarker(message) === undefined && readVerdict(message) === undefined;
    }),
    { seed: 2 },
  );
});
