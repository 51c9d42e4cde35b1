// This build against another, in the same rounds. EARLIER_BUILD names a checkout in which `npm ci` has run.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect } from "vitest";
import { REPOSITORY } from "../support/copilot-cache";
import { ANSWER_CHECK, ANSWER_PROJECT } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { Contender, each, OBJECTIVE } from "./contenders";
import { prepareFlood } from "./flood";
import { interleave, measure, p95, ratio, rounds, timed } from "./measure";
import { memory } from "./processes";
import { launch, STEP_KINDS, stepsOf, stopsOfGoal, typeInto } from "./timed-work";

const EARLIER = process.env.EARLIER_BUILD;
if (!EARLIER || !existsSync(join(EARLIER, "dist"))) {
  throw new Error("Set EARLIER_BUILD to another checkout of goal-shell, and run `npm ci` there.");
}

const BUILDS = { now: REPOSITORY, earlier: EARLIER };

/** Makes the same thing for each build, from the path of its `command`. */
function both(make, command = "goal-shell") {
  return each(["now", "earlier"], (name) => make(resolve(BUILDS[name], "bin", `${command}.js`), name));
}

const compare = (label: string, { now, earlier }, options = {}) => ratio(label, now, earlier, options);
const working = (bin: string) => Contender.working("goal", () => ["--max-passes", "1000"], bin);

measure("launch, against the earlier build", async (report) => {
  const launches = await both(async (bin) => {
    const contender = await Contender.prepare("shell", bin);
    return () => launch(contender);
  });
  await interleave(1, launches);
  report(compare("to a prompt that has echoed a key", await interleave(rounds(30), launches)));
});

measure("key to echo, against the earlier build", async (report) => {
  const shells = await both((bin) => Contender.idle("shell", bin));
  const times = await typeInto(shells, rounds(600));
  report(compare("p50", times));
  report(compare("p95", times, { of: p95 }));
  const resident = await both((_, name) => [memory(shells[name].terminal.pid).resident]);
  report(compare("the shell's memory afterwards", resident, { unit: "MB" }));
});

measure("draining, against the earlier build", async (report) => {
  const floodOf = prepareFlood();
  report(compare("50 MB", await interleave(rounds(10), await both((bin) => floodOf("shell", bin)))));
});

measure("a tool step with a goal, against the earlier build", async (report) => {
  const contenders = await both(working);
  for (const kind of Object.keys(STEP_KINDS)) {
    const turns = await both((_, name) => stepsOf(contenders[name], kind));
    await interleave(1, turns);
    report(compare(kind, await interleave(rounds(14), turns)));
  }
});

measure("a stop, against the earlier build", async (report) => {
  const typed = { now: [], earlier: [] };
  const stops = await both(async (bin, name) => stopsOfGoal(await working(bin), typed[name]));
  report(compare("to the next model request, less check time", await interleave(rounds(48), stops)));
  if (typed.now.length > 0) report(compare("every ninth stop (typed)", typed));
});

measure("goalctl on a stored goal, against the earlier build", async (report) => {
  const commands = await both((bin) => {
    const { dir, env } = createSandbox(ANSWER_PROJECT);
    const goalctl = (...args) => expect(spawnSync(process.execPath, [bin, ...args], { cwd: dir, env }).status).toBe(0);
    goalctl("open", OBJECTIVE, ...ANSWER_CHECK);
    return goalctl;
  }, "goalctl");
  for (const args of [["status"], ["checkpoint", "--done", "Read the check"]]) {
    const runs = await both((_, name) => () => timed(() => commands[name](...args)));
    report(compare(args[0], await interleave(rounds(50), runs)));
  }
});
