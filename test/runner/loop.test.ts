import { expect, test } from "vitest";
import { fixAndFinish, runScripted, startScripted } from "./scripted-agent";

const MINUTE = 60_000;
const scribble = async ({ world }) => `Version ${++world.version} should do.`;

test("eight early stops in a row are refused by the hook, and the ninth prompt is typed", async () => {
  const { goal, prompts } = await runScripted((turn) => (turn.number < 11 ? scribble(turn) : fixAndFinish(turn)));
  expect(prompts.map(({ by }) => by)).toEqual(["typing", ...Array(8).fill("hook"), "typing", "hook"]);
  expect(goal).toMatchObject({ status: "complete", cause: "proved", progress: { passes: 11 } });
});

test("outages are waited out with a doubling delay of at most five minutes, and cost no pass", async () => {
  const { goal, prompts } = await runScripted((turn) => (turn.number < 9 ? turn.fail("outage") : fixAndFinish(turn)));
  const waits = prompts.slice(1).map(({ at }, index) => (at - prompts[index].at) / 1000);
  expect(waits).toEqual([5, 10, 20, 40, 80, 160, 300, 300]);
  expect(goal).toMatchObject({ status: "complete", progress: { passes: 1 } });
});

test("a turn that never ends is interrupted at the time limit", async () => {
  const { goal } = await runScripted(() => undefined, { maxTime: 20 * MINUTE });
  expect(goal).toMatchObject({ outcome: "exhausted", cause: "time-limit", spend: { activeMs: 20 * MINUTE } });
});

test("a pass that runs over its timeout is ended, and the next prompt says so", async () => {
  const { prompts } = await runScripted((turn) => (turn.number === 1 ? undefined : fixAndFinish(turn)), {
    passTimeout: MINUTE,
  });
  expect(prompts[1].at - prompts[0].at).toBe(MINUTE);
  expect(prompts[1].text).toContain("it ran over the pass timeout of 1m");
});

test.each([
  ["no-progress", "stalled", {}, () => "Nearly there."],
  ["pass-limit", "exhausted", { maxPasses: 2 }, scribble],
  ["credit-limit", "exhausted", { maxCredits: 3 }, ({ spend }) => spend(3)],
  ["quota", "exhausted", {}, ({ fail }) => fail("quota")],
  ["signed-out", "error", {}, ({ fail }) => fail("sign-in")],
  ["wall", "blocked", {}, () => "GOAL_STATUS: blocked\nGOAL_REASON: no password"],
  ["no-basis", "review", { check: [] }, fixAndFinish],
])("a goal stops with the cause %s and the outcome %s", async (cause, outcome, settings, turn) => {
  expect((await runScripted(turn, settings)).engine.record.view()).toMatchObject({ cause, outcome });
});

test("the person's abort pauses the goal, and resuming it clears the cause", async () => {
  const { engine, goal, clock, prompts, person, untilStopped } = await startScripted(() => undefined);
  await clock.run(() => prompts.length === 1);
  person.abort();
  await untilStopped();
  expect(goal.cause).toBe("turn-interrupted");
  await engine.person.resume();
  await clock.run(() => prompts.length === 2);
  expect(goal).toMatchObject({ status: "active", cause: null });
});

test.each([MINUTE, 600 * MINUTE])(
  "%i ms asleep count towards neither the time limit nor the pass timeout",
  async (ms) => {
    const limits = { maxTime: 40_000, passTimeout: 40_000 };
    const { goal, clock, prompts, untilStopped } = await startScripted(async (turn) => {
      await turn.wait(20_000);
      return fixAndFinish(turn);
    }, limits);
    await clock.run(() => prompts.length === 1);
    clock.sleep(ms);
    await untilStopped();
    expect(goal).toMatchObject({ status: "complete", progress: { passes: 1 }, spend: { activeMs: 20_000 } });
  },
);
