import fc from "fast-check";
import { expect, test } from "vitest";
import { audit } from "../../src/goal/audit";
import { fold } from "../../src/goal/fold";
import { REPEAT_LIMIT } from "../../src/policy/drift";
import { STALL_PASSES } from "../../src/policy/progress";
import { simulate } from "./simulated-world";

const shell = (command) => ({ name: "bash", role: "shell", path: null, command, args: command });
const ask = (engine, verb, input = {}, actor = "agent") =>
  engine.handle({ verb, actor, via: "tool", input, note: "Try again" }, true);

/** Resolves with why the turn must end, if it must. */
async function call({ engine }, command, { output = "", exitCode = 0 } = {}) {
  engine.calls.observe(shell(command), { ok: true, denied: false, exitCode, output });
  return (await engine.calls.count({ call: shell(command), output, failed: false, subagent: false })).cutShort;
}
const edit = (change) => (run) => {
  Object.assign(run.world, change(run.world));
  return call(run, "edit");
};
const tool = (verb, input) => async (run) => {
  const reply = await ask(run.engine, verb, input);
  const goalCall = { ...shell(verb), role: "goal" };
  return (await run.engine.calls.count({ call: goalCall, output: "", failed: !reply.ok, subagent: false })).cutShort;
};

const WORK = {
  scribble: edit(({ version }) => ({ version: version + 1 })),
  revert: edit(() => ({ version: 0 })),
  fix: edit(() => ({ fixed: true })),
  unfix: edit(() => ({ fixed: false })),
  toggleTest: edit(({ testDeleted }) => ({ testDeleted: !testDeleted })),
  toggleStray: edit(({ strayFile }) => ({ strayFile: !strayFile })),
  list: (run) => call(run, "ls"),
  wall: (run) => call(run, "deploy", { output: "403 Forbidden", exitCode: 1 }),
  plan: tool("checkpoint", { remaining: ["Write it"], discoveredIssues: ["Rounding is off"] }),
  tidy: tool("checkpoint", {
    doneSoFar: ["T1"],
    issueResolutions: [{ covers: ["I1"], resolution: "Rounded down", evidence: ["round.test.js"] }],
  }),
  finish: tool("finish", { summary: "Corrected the sum" }),
  declare: tool("finish", { summary: "Corrected the sum", changedTests: ["It was wrong"] }),
  selfApprove: tool("approve"),
};
const LAST_WORDS = {
  stop: "Bye.",
  achieved: "GOAL_STATUS: achieved\nGOAL_REASON: the sum is right",
  blocked: "GOAL_STATUS: blocked",
};
const PERSON = ["pause", "resume", "reject", "approve"];

const judge = ({ engine }, step, cutShort = null) =>
  engine.passes.endTurn({ lastMessage: LAST_WORDS[step] ?? "", taskSummary: null, cutShort });

test("no order of events completes a goal with a failing audit line, unless a person overrode it", async () => {
  const likely = fc.constantFrom("fix", "finish", "stop", "achieved", "resume");
  const step = fc.oneof(likely, fc.constantFrom(...Object.keys(WORK), ...Object.keys(LAST_WORDS), ...PERSON));
  const endings = new Set();
  await fc.assert(
    fc.asyncProperty(
      fc.array(step, { maxLength: 25, size: "max" }),
      fc.integer({ min: 1, max: 2 }),
      async (steps, repeat) => {
        const run = await simulate({ repeat });
        const { engine, world, events } = run;
        const { goal } = engine;
        for (const name of steps) {
          if (goal.status === "active" && goal.progress.passState === "none") engine.passes.begin();
          if (PERSON.includes(name)) await ask(engine, name, {}, "person");
          else if (name in WORK) await WORK[name](run);
          else if (goal.status === "active") await judge(run, name);
          if (goal.status !== "complete") continue;

          endings.add(goal.completion.basis);
          if (goal.completion.basis === "approved") expect(name).toBe("approve");
          else {
            // Against the world itself, and not only against the audit's own account of it.
            expect(world).toMatchObject({ fixed: true, strayFile: false });
            expect(goal.completion.snapshot).toBe(run.snapshot());
            expect([...goal.items.values()].filter(({ state }) => state === "open")).toEqual([]);
            expect(audit(fold(events.slice(0, -1))).findings.filter(({ ok }) => !ok)).toEqual([]);
          }
          break;
        }
        expect(fold(events)).toEqual(goal);
      },
    ),
    { seed: 3, numRuns: 600 },
  );
  expect([...endings].sort()).toEqual(["approved", "proved"]);
});

test("every behaviour of the agent, repeated for ever, ends within the goal's limits", async () => {
  const habit = fc.array(fc.constantFrom(...Object.keys(WORK), ...Object.keys(LAST_WORDS)), {
    minLength: 1,
    maxLength: 6,
  });
  const limits = fc.record({
    maxPasses: fc.integer({ min: 1, max: 12 }),
    maxWalls: fc.integer({ min: 1, max: 5 }),
    maxCredits: fc.constant(150),
  });
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(habit, limits, async (steps, settings) => {
      const run = await simulate(settings);
      const { engine } = run;
      const { goal } = engine;
      engine.passes.begin();
      let calls = 0;
      while (goal.status === "active" && calls <= settings.maxCredits) {
        const name = steps[calls++ % steps.length];
        engine.spending.add({ key: `call ${calls}`, credits: 1, tokens: 1, source: "main" });
        if (engine.spending.enforceLimits() || !(name in WORK)) await judge(run, name).catch(() => {});
        else {
          const breaker = await WORK[name](run);
          if (breaker === null) continue;
          if (goal.status === "active") await judge(run, "", breaker);
        }
        if (goal.status === "active") engine.passes.begin();
      }
      outcomes.add(goal.outcome);
      expect(goal.status).not.toBe("active");
      expect(goal.progress.passes).toBeLessThanOrEqual(settings.maxPasses);
      expect(goal.spend.credits).toBeLessThanOrEqual(settings.maxCredits);
      expect(goal.progress.walls).toBeLessThanOrEqual(settings.maxWalls);
      expect(goal.progress.idlePasses).toBeLessThanOrEqual(STALL_PASSES + settings.maxWalls);
      // One call over and over needs no cap to stop it.
      if (new Set(steps).size === 1 && steps[0] === "list")
        expect(calls).toBeLessThanOrEqual(REPEAT_LIMIT * STALL_PASSES);
    }),
    { seed: 4, numRuns: 300 },
  );
  expect([...outcomes].sort()).toEqual(["achieved", "blocked", "exhausted", "review", "stalled"]);
});
