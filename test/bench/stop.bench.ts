import { setTimeout as delay } from "node:timers/promises";
import { expect } from "vitest";
import { MAX_STOP_BLOCKS } from "../../src/agent/copilot/hook-payload";
import { listGoals } from "../../src/store/lookup";
import { scribble } from "../support/goals";
import type { Sandbox } from "../support/sandbox";
import { say } from "../support/script";
import { Contender } from "./contenders";
import { interleave, measure, ratio, rounds } from "./measure";

const STOP = say("That should do.");
const BLOCK = `echo '{"decision":"block","reason":"Goal still open"}'`;
/** The least that a hook can do which must know the agent's last words: wait until the transcript has them. */
const AWAIT_TRANSCRIPT = `[[ $(cat) =~ \\"timestamp\\":([0-9]+).*\\"transcriptPath\\":\\"([^\\"]+) ]]
until tail -c 2000 "\${BASH_REMATCH[2]}" | grep -q "\${BASH_REMATCH[1]}"; do sleep 0.005; done`;
/** A model takes longer than this over its closing words, so the transcript is up to date when they come. */
const THINKING_MS = 250;

measure("stop to the next model request, less check time, against a hook that blocks at once", async (report) => {
  const typed: number[] = [];
  const { hook, patient, goal } = await interleave(rounds(24), {
    hook: stopsOfHook(await Contender.working("bare", stopHook(BLOCK))),
    patient: stopsOfHook(await Contender.working("bare", stopHook(`${AWAIT_TRANSCRIPT}\n${BLOCK}`))),
    goal: stopsOfGoal(await Contender.working("goal", () => ["--max-passes", "1000"]), typed),
  });
  report(ratio("goal-shell", goal, hook, { atMost: 1.2 }));
  report(ratio("a hook that only waits for the transcript", patient, hook));
  if (typed.length > 0) report(ratio("goal-shell, every ninth stop (typed)", typed, hook, { atMost: 1.5 }));
});

function stopHook(bash: string) {
  return (sandbox: Sandbox) => {
    sandbox.write("../plugin/plugin.json", JSON.stringify({ name: "block" }));
    sandbox.write(
      "../plugin/hooks.json",
      JSON.stringify({ version: 1, hooks: { agentStop: [{ type: "command", bash }] } }),
    );
    return [`--plugin-dir=${sandbox.path("../plugin")}`];
  };
}

/** Copilot honours only so many blocks in a row, and then needs a prompt. */
function stopsOfHook(contender: Contender) {
  let stops = 0;
  return async () => {
    const ms = await editAndStop(contender, ++stops);
    if (stops % MAX_STOP_BLOCKS !== 0) return ms;
    contender.model.answer(STOP);
    await contender.submit("Go on");
    await contender.model.request();
    return ms;
  };
}

function stopsOfGoal(contender: Contender, typed: number[]) {
  let stops = 0;
  const stop = async () => {
    const ms = await editAndStop(contender, ++stops);
    const [goal] = listGoals(contender.sandbox.goalHome).goals;
    return ms - goal.evidence.lastRuns.get("sh check.sh").run.durationMs;
  };
  return async () => {
    const ms = await stop();
    if (stops % (MAX_STOP_BLOCKS + 1) === MAX_STOP_BLOCKS) typed.push(await stop());
    return ms;
  };
}

async function editAndStop({ model }: Contender, n: number) {
  await model.step(scribble(n));
  await delay(THINKING_MS);
  const ms = await model.step(STOP);
  expect((await model.request()).lastText).toContain("Goal still open");
  return ms;
}
