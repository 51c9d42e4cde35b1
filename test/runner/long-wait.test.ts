import { expect, test } from "vitest";
import { statusText } from "../../src/goal/status-text";
import { fixAndFinish, runScripted, startScripted } from "./scripted-agent";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

/** Lets time pass, and returns what the pane and `goalctl status` then show. */
async function after({ clock, engine }, ms) {
  const until = clock.now() + ms;
  await clock.run(() => clock.now() >= until);
  const view = engine.record.view();
  if (view.waiting !== null)
    expect(statusText(view, "person", Date.now())).toContain(
      `${view.waiting.needsPerson ? "Needs you" : "Waiting"}: ${view.waiting.text}`,
    );
  return view.waiting;
}

const stopsEarlyOnce = (during) => async (act) => {
  if (act.number > 1) return fixAndFinish(act);
  await act.bash("ls");
  await during(act);
  return "That should do.";
};

test.each([
  [{ draft: true }, "send or clear your draft"],
  [{ mode: "plan" }, "leave plan mode"],
  [{ state: "shell" }, "leave shell mode"],
  [{ state: "dialog", dialog: "Switch to auto mode?" }, 'close Copilot\'s dialog "Switch to auto mode?"'],
])(
  "a screen with %j calls the person once, after a minute, and the goal goes on when they are done",
  async (held, words) => {
    const run = await startScripted(({ number, fail, ...act }) => {
      if (number > 1) return fixAndFinish(act);
      fail("outage");
      Object.assign(run.screen, held);
    });
    expect(await after(run, 55_000)).toMatchObject({ text: expect.stringContaining(words), needsPerson: false });
    expect(run.calls).toEqual([]);
    expect(await after(run, 30 * MINUTE)).toMatchObject({ text: expect.stringContaining(words), needsPerson: true });
    expect(run.calls).toEqual([
      { text: `Waiting for you to ${words} (no activity for 1m)`, at: run.prompts[0].at + MINUTE },
    ]);
    expect(run.prompts).toHaveLength(1);

    Object.assign(run.screen, { state: "idle", draft: false, mode: null });
    await run.untilStopped();
    expect(run.goal.outcome).toBe("achieved");
    expect(run.engine.record.view().waiting).toBeNull();
  },
);

test("a draft that was left and cannot be set aside does not hold up a prompt that goes by the hook", async () => {
  const run = await startScripted(stopsEarlyOnce(() => Object.assign(run.screen, { draft: true, draftIsLeft: true })));
  await run.untilStopped();
  expect(run.prompts.map(({ by }) => by)).toEqual(["typing", "hook"]);
});

test("a dialog that only the screen shows calls the person in the middle of a turn, and during a countdown", async () => {
  for (const end of [() => {}, ({ fail }) => fail("outage", "Rate limited", { resetsInMs: 2 * HOUR })]) {
    const run = await startScripted(async (act) => {
      await act.wait(1);
      end(act);
      Object.assign(run.screen, { state: "dialog", dialog: "Switch to auto mode?" });
    });
    expect(await after(run, 5 * MINUTE)).toMatchObject({
      text: expect.stringContaining("auto mode"),
      needsPerson: true,
    });
    expect(run.calls).toMatchObject([{ text: expect.stringContaining("auto mode") }]);
  }
});

test.each([
  ["Waiting for the model's reply", () => {}],
  [
    "Waiting for the agent's tool call `bash make all`",
    ({ emit }) => emit({ kind: "tool-start", callId: "c", call: { name: "bash", role: "shell", command: "make all" } }),
  ],
])("%s is said after a minute, and calls the person after five", async (text, begin) => {
  const run = await startScripted((act) => void begin(act));
  expect(await after(run, 55_000)).toBeNull();
  expect(await after(run, 3 * MINUTE)).toEqual({
    text: `${text} (no activity for 3m)`,
    until: null,
    needsPerson: false,
  });
  expect(run.calls).toEqual([]);
  await after(run, 20 * MINUTE);
  expect(run.calls).toMatchObject([{ text: `${text.replace(" `bash make all`", "")} (no activity for 5m)` }]);
});

test.each([
  ["Waiting for the check `npm test`", { running: "npm test" }],
  ["Running the hidden checks", { experiment: { text: "running the hidden checks", step: 1, steps: 1 } }],
  ["Waiting for the Inspector's verdict", { inspecting: "view a.js" }],
])("%s is said after a minute, and calls the person after five", async (text, live) => {
  const run = await startScripted(() => {});
  run.engine.display.show(live);
  expect((await after(run, 1.5 * MINUTE)).text).toBe(`${text} (no activity for 1m)`);
  expect(run.calls).toEqual([]);
  await after(run, 10 * MINUTE);
  expect(run.calls).toMatchObject([{ text: `${text.replace(" `npm test`", "")} (no activity for 5m)` }]);
});

test("work that is always slow calls the person the first time, and again only when it takes twice as long", async () => {
  const run = await startScripted(async ({ wait, bash }) => {
    for (const minutes of [8, 9, 7, 30]) {
      await wait(minutes * MINUTE);
      await bash(`echo ${minutes}`);
    }
  });
  await after(run, 55 * MINUTE);
  expect(run.calls.map(({ text }) => text)).toEqual([
    "Waiting for the model's reply (no activity for 5m)",
    "Waiting for the model's reply (no activity for 18m)",
  ]);
});

test("a permission dialog calls at once, and not again however long it stays", async () => {
  const run = await startScripted(({ emit }) => emit({ kind: "dialog", key: "k", open: true, text: "Run make?" }));
  await after(run, 20 * MINUTE);
  expect(run.calls).toMatchObject([{ text: "Needs you: Run make?" }]);
});

test("an outage calls the person once however often it is tried, and the interval that they chose never does", async () => {
  const { calls, prompts } = await runScripted((act) => (act.number <= 8 ? act.fail("outage") : fixAndFinish(act)));
  expect(prompts).toHaveLength(9);
  expect(calls.map(({ text }) => text)).toEqual([
    "The model is unavailable; trying again (no activity for 1m)",
    expect.stringMatching(/^Proved/),
  ]);
  const calm = await runScripted(
    stopsEarlyOnce(() => {}),
    { interval: 10 * MINUTE },
  );
  expect(calm.calls).toMatchObject([{ text: expect.stringMatching(/^Proved/) }]);
});

test.each(["outage", "quota"])("an %s that names its reset time is waited out with a countdown", async (cause) => {
  const run = await startScripted((act) =>
    act.number > 1 ? fixAndFinish(act) : act.fail(cause, "Limit", { resetsInMs: HOUR }),
  );
  const waiting = await after(run, 10 * MINUTE);
  expect(waiting).toMatchObject({
    text: "Waiting for Copilot's usage limit to reset",
    until: run.prompts[0].at + HOUR,
  });
  await run.untilStopped();
  expect(run.prompts.map(({ at }) => at - run.prompts[0].at)).toEqual([0, HOUR]);
  expect(run.goal).toMatchObject({ outcome: "achieved", progress: { passes: 1 } });
});

test("a reset that comes after --max-time stops the goal at once, and says when to resume", async () => {
  const { goal } = await runScripted(({ fail }) => fail("outage", "Weekly limit", { resetsInMs: 51 * HOUR }));
  expect(goal).toMatchObject({
    outcome: "exhausted",
    cause: "usage-limit",
    reason: expect.stringContaining("resets in 51h"),
  });
  expect(goal.spend.activeMs).toBeLessThan(MINUTE);
});

test("a rate limit that Copilot gets past by itself is not waited for", async () => {
  const { prompts } = await runScripted(
    stopsEarlyOnce(({ emit }) => emit({ kind: "failure", cause: "outage", message: "Limit", resetsInMs: HOUR })),
  );
  expect(prompts[1].at - prompts[0].at).toBeLessThan(MINUTE);
});

test("a policy's refusal is named, with a cause of its own and no advice to sign in", async () => {
  const { goal } = await runScripted(({ fail }) => fail("policy", "Access denied by policy settings"));
  expect(goal).toMatchObject({ outcome: "error", cause: "copilot-policy" });
  expect(goal.reason).toMatch(/Access denied by policy settings.*administrator/);
  expect(goal.reason).not.toContain("copilot login");
});

test("a screen that stays busy after the transcript has closed the turn holds the goal for less than a minute", async () => {
  const run = await startScripted(({ number, fail, ...act }) => {
    if (number > 1) return fixAndFinish(act);
    fail("outage");
    run.screen.state = "busy";
  });
  await run.untilStopped();
  expect(run.prompts[1].at - run.prompts[0].at).toBeLessThan(MINUTE);
  expect(run.goal.outcome).toBe("achieved");
});

test("a detached command that never ends is waited for once, for as long as a check may take", async () => {
  const { prompts, calls } = await runScripted(
    async (act) => {
      if (act.number > 2) return fixAndFinish(act);
      act.emit({ kind: "background", key: "shell:0", running: true, detached: true });
      return "The server is up.";
    },
    { checkTimeout: 10 * MINUTE },
  );
  expect(prompts.map(({ at }) => Math.floor((at - prompts[0].at) / MINUTE))).toEqual([0, 10, 10]);
  expect(calls[0].text).toBe("Waiting for the agent's background work (no activity for 5m)");
});
