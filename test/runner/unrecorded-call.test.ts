import { expect, test } from "vitest";
import { workSpans } from "../../src/runner/session/work-spans";

const spansOf = (...activities) =>
  workSpans({ exists: true, each: async (hear) => activities.forEach((one) => void hear(one)) });
const prompt = { kind: "prompt", text: "Go", source: "user", at: 100 };
const afterCall = { kind: "hook", name: "postToolUse", stamp: 1, at: 200 };

test("a call of which only the hooks are recorded, as during compaction, could have written any file", async () => {
  expect(await spansOf(prompt, afterCall)).toEqual([{ span: [100, 201], command: null }]);
  const read = { kind: "tool-start", callId: "c", call: { role: "read", command: null }, at: 150 };
  expect(await spansOf(prompt, read, afterCall)).toEqual([]);
});
