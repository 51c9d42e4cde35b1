import { MAX_STOP_BLOCKS } from "../../src/agent/copilot/hook-payload";
import type { Sandbox } from "../support/sandbox";
import { Contender } from "./contenders";
import { interleave, measure, ratio, rounds } from "./measure";
import { editAndStop, STOP, stopsOfGoal } from "./timed-work";

const BLOCK = `echo '{"decision":"block","reason":"Goal still open"}'`;
/** The least that a hook can do which must know the agent's last words: wait until the transcript has them. */
const AWAIT_TRANSCRIPT = `[[ $(cat) =~ \\"timestamp\\":([0-9]+).*\\"transcriptPath\\":\\"([^\\"]+) ]]
until tail -c 2000 "\${BASH_REMATCH[2]}" | grep -q "\${BASH_REMATCH[1]}"; do sleep 0.005; done`;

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
