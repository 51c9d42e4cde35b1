import { expect, test } from "vitest";
import { createCopilot } from "../../src/agent/copilot/copilot";
import { Interviewer, MOST_CALLS_A_REPLY } from "../../src/runner/interviewer";
import { ANSWER_PROJECT } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { inOrder, say, view } from "../support/script";

const watch = { signal: new AbortController().signal, update() {} };

test("an interviewer that never stops reading is stopped by its calls, then by the credit cap", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT, { git: false });
  const { requests } = await sandbox.startModel(({ number }) => ({
    ...view(sandbox.path(`${number}.txt`)),
    credits: 1,
  }));
  const brief = { root: sandbox.dir, model: null, maxCredits: Number.POSITIVE_INFINITY };
  const interviewer = new Interviewer(brief, createCopilot(sandbox.env));
  await expect(interviewer.ask("Look", watch)).rejects.toThrow(`still reading after ${MOST_CALLS_A_REPLY} model calls`);

  brief.maxCredits = interviewer.spent.length;
  const calls = requests.length;
  await expect(interviewer.ask("Again", watch)).rejects.toThrow(/spent \d+ credits, and the cap is/);
  expect(requests).toHaveLength(calls);
});

test("the interviewer reads a trusted project, and runs none of its hooks", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const hook = { type: "command", bash: `touch "${sandbox.path("hook-ran")}"` };
  sandbox.write(".github/hooks/mine.json", JSON.stringify({ version: 1, hooks: { sessionStart: [hook] } }));
  const { requests } = await sandbox.startModel(inOrder([view(sandbox.path("answer.txt")), say("It is 41.")]));
  const env = { ...sandbox.env, COPILOT_ALLOW_ALL: "true", GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: "true" };
  const interviewer = new Interviewer({ root: sandbox.dir, model: null, maxCredits: null }, createCopilot(env));
  expect(await interviewer.ask("Look", watch)).toBe("It is 41.");
  expect(requests[0].lastPrompt).toContain(`a path under ${sandbox.dir}`);
  expect(requests[1].lastText).toContain("41");
  expect(sandbox.exists("hook-ran")).toBe(false);
});
