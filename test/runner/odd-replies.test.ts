// Replies of the kinds that a small live model gave, scripted here.
import { expect, test } from "vitest";
import { itemFor, runPlayed } from "../backlog/played-items";
import { finish, fixAnswer, HOOKS_OFF, runAnswerGoal } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { inOrder, say } from "../support/script";
import { fixAndFinish, runScripted } from "./scripted-agent";

test("a block before any look at the project is questioned, although the check is red", async () => {
  let answer = {};
  const { goal } = await runScripted(async (turn) => {
    turn.spend(1);
    answer = await turn.tool("block", { blockers: ["blocked_by_importer"] });
    return fixAndFinish(turn);
  });
  expect(answer.error).toContain("Not blocked yet");
  expect(goal.status).toBe("complete");
});

test("an empty reply is an early stop and no failure, with hooks off too", async () => {
  const { goal, stderr } = await runAnswerGoal(inOrder([say(""), fixAnswer, finish(), say("Done.")]), {
    files: HOOKS_OFF,
  });
  expect(stderr).toMatch(/agent: \(an empty reply\)\n.*stopped early/s);
  expect(goal).toMatchObject({ status: "complete", passes: 2 });
});

test("a stall quotes the last words in a whole sentence", async () => {
  const { goal } = await runScripted(() => "and so on");
  expect(goal.reason).toMatch(/the agent last said "and so on"\.( |$)/);
});

test("a backlog says that its credit cap cannot work for as long as no call reports credits", async () => {
  const warnings = [];
  const play = ({ engine, spend, stop }) => {
    for (const credits of [null, 1]) {
      spend(credits);
      warnings.push(engine.record.warnings.join());
    }
    stop("no-progress");
  };
  await runPlayed(createSandbox({ start: "" }), itemFor("a"), { play, totalCredits: 20 });
  expect(warnings).toEqual([expect.stringContaining("--total-credits cannot work. Use --total-time"), ""]);
});
