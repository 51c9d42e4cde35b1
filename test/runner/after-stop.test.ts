import { expect, test } from "vitest";
import { answerRequest } from "../../src/runner/host/request-answers";
import { ARRIVAL_MS } from "../../src/runner/session/conversation";
import { fixAndFinish, startScripted } from "./scripted-agent";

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

test("a goal that carries on in a new conversation says so once, and tells the agent what is changed", async () => {
  const run = await startScripted(async (turn) => {
    if (turn.number > 1) return fixAndFinish(turn);
    turn.world.version += 1;
    await turn.bash("edit");
    run.engine.person.pause();
    return "Half way.";
  });
  const notices = () => run.goal.history.filter(({ kind }) => kind === "incident").map(({ note }) => note);
  await run.clock.run(() => run.goal.evidence.idleSince !== null);
  expect(notices()).toEqual([]);
  run.engine.session.attach("an earlier session");
  await run.engine.person.resume();
  await run.untilStopped();
  expect(notices()).toEqual([expect.stringMatching(/^Carrying on in a new conversation/)]);
  expect(run.prompts[1].text).toMatch(/changed since the goal began.*modified src\/sum.js/s);
});

test("a restore is refused while a prompt that was sent before the pause may still start a turn", async () => {
  const { engine, goal, clock, hosted, link } = await startScripted(fixAndFinish);
  link.send = async () => engine.person.pause();
  await clock.run(() => goal.status === "paused");
  const request = { verb: "restore", actor: "person", via: "command", goalId: goal.id, target: 0 };
  const restore = async () => JSON.stringify(await answerRequest({ engine, hosted, delegated: false }, request));
  expect(await restore()).toContain("still at work");
  let isLost = false;
  clock.after(ARRIVAL_MS, () => (isLost = true));
  await clock.run(() => isLost);
  expect(await restore().catch(String)).not.toContain("still at work");
});
