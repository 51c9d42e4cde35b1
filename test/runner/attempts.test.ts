import { expect, test } from "vitest";
import { finish, fixAnswer, runAnswerGoal } from "../support/goals";
import { bash, inOrder, say } from "../support/script";
import { fixAndFinish, runScripted } from "./scripted-agent";

test("a stall starts a new session on the fallback model, from the best files, with notes on what failed", async () => {
  const stall = Array(3).fill({ ...say("I am out of ideas."), credits: 1 });
  const { outcome, goal, requests, sandbox } = await runAnswerGoal(
    inOrder([bash("echo x > broken"), say("Tried."), ...stall, { ...fixAnswer, credits: 2 }, finish(), say("Done.")]),
    { args: ["--guard", "test ! -e broken", "--attempts", "2", "--fallback-model", "other-model"] },
  );
  expect([outcome, goal.basis, sandbox.exists("broken")]).toEqual(["achieved", "proved", false]);
  expect(requests.map(({ body }) => body.model === "other-model")).toEqual([...Array(5).fill(false), true, true, true]);
  expect(requests[5].lastPrompt).toMatch(/Attempt 1 stalled.*It had changed broken\..*I am out of ideas/);
  expect(JSON.stringify(requests[5])).not.toContain("echo x > broken");
  expect(goal.attempts).toMatchObject([
    { attempt: 1, passes: 4, credits: 3 },
    { attempt: 2, passes: 1, credits: 2, model: "other-model" },
  ]);
  expect((await sandbox.goalctl(["receipt"])).stdout).toContain("Attempt 2 on other-model: 1 pass, 2 credits");
});

test.each([
  [{}, "no-progress", 3],
  [{ attempts: 3 }, "no-progress", 9],
  [{ attempts: 3, maxPasses: 6 }, "pass-limit", 6],
])("with %j an agent that never gets anywhere ends with %s after %i passes", async (settings, cause, passes) => {
  expect((await runScripted(() => "Nearly.", settings)).goal).toMatchObject({ cause, progress: { passes } });
});

test("an attempt that stalls on refused claims within one turn is ended, and the next can succeed", async () => {
  const { goal } = await runScripted(
    async (turn) => {
      if (turn.number > 1) return fixAndFinish(turn);
      while (turn.running()) {
        await turn.tool("finish", { summary: "Corrected the sum" });
        await turn.wait(1500);
      }
      return undefined;
    },
    { attempts: 2 },
  );
  expect(goal).toMatchObject({
    status: "complete",
    progress: { passes: 4 },
    goingBack: { attempts: [{ firstPass: 4 }] },
  });
});
