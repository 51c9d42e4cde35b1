import fc from "fast-check";
import { expect, test } from "vitest";
import { pasteSequence, samePrompt } from "../../../src/agent/copilot/prompt-input";

const pasted = (text) => pasteSequence(text).slice("\x1b[200~".length, -"\x1b[201~".length);

test.each([
  ["Goal: go on\\", "Goal: go on\\ "],
  [" !ls", "Task: !ls "],
  ["/usage", "Task: /usage "],
  ["Goal: see @logo.png, me@example.com\n@@ -1 +1 @@", "Goal: see `@logo.png,` me@example.com\n@@ -1 +1 @@ "],
])("%j is pasted as %j", (text, expected) => {
  expect(pasted(text)).toBe(expected);
});

test("no text can end the paste or start a command, and each is known again in the transcript", () => {
  const unit = fc.constantFrom("\x1b[201~", "\x1b", "[201~", "\r", "\n", "\t", "\x03", " ", "!", "/", "@", "a", "é");
  const property = fc.property(fc.string({ unit }), (text) => {
    expect(pasted(text)).toMatch(/^\p{L}[^\x00-\x08\x0b-\x1f]*$/u);
    expect(samePrompt(text, pasted(text).replaceAll("\t", "    ").trim())).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a prompt joined to the person's draft is not ours", () => {
  expect(samePrompt("Goal: go on", "half typedGoal: go on")).toBe(false);
});

test("a prompt is known again behind the words that --fleet puts before it", () => {
  expect(samePrompt("Goal: go on", "Fleet deployed: Goal: go on")).toBe(true);
});
