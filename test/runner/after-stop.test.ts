import { expect, test } from "vitest";
import { startScripted } from "./scripted-agent";

test("the checks run on what a limit left behind, even when the last reply is logged after the abort", async () => {
  const run = await startScripted(
    async ({ world, bash, spend, wait, emit, running }) => {
      world.fixed = true;
      await bash("fix");
      spend(1);
      while (running()) await wait(1);
      emit({ kind: "message", text: "One more step.", final: false });
    },
    { maxCredits: 1 },
  );
  await run.clock.run(() => run.engine.record.view().checks[0].state === "pass" && run.goal.story.lastWords !== null);
  expect(run.goal).toMatchObject({ cause: "credit-limit", story: { lastWords: "One more step." } });
  await run.engine.person.amend({ options: { maxCredits: 5 } });
  await run.engine.person.resume();
  await run.clock.run(() => run.prompts.length === 2);
});

test("the person's own pause runs no check", async () => {
  const run = await startScripted(async ({ world, bash }) => {
    world.fixed = true;
    await bash("fix");
    run.engine.person.pause();
    return "Half way.";
  });
  await run.clock.run(() => run.goal.evidence.idleSince !== null);
  await run.engine.evidence.idle();
  expect(run.engine.record.view().checks[0].state).toBe("stale");
});
