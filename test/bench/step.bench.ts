import { setTimeout as delay } from "node:timers/promises";
import { expect } from "vitest";
import { bash, view } from "../support/script";
import { Contender, each } from "./contenders";
import { interleave, measure, ratio, rounds } from "./measure";

const STEPS_IN_A_ROW = 5;
/** Lets one Copilot finish drawing before the next takes its turn. */
const BETWEEN_TURNS_MS = 150;

measure("one tool step with an instant model, against bare", async (report) => {
  const contenders = await each(["bare", "tmux", "shell", "goal"], Contender.working);
  let calls = 0;
  // Each call differs and a file changes, or goal-shell would end the turn for making no progress.
  const kinds = {
    "shell command": () => bash(`echo step ${++calls} | tee step.txt`),
    "file read": ({ sandbox }: Contender) => {
      sandbox.write(`${++calls}.txt`, `step ${calls}\n`);
      return view(sandbox.path(`${calls}.txt`));
    },
  };
  for (const [kind, call] of Object.entries(kinds)) {
    const turns = await each(["bare", "tmux", "shell", "goal"], (way) => async () => {
      const { model } = contenders[way];
      const times = [];
      await delay(BETWEEN_TURNS_MS);
      while (times.length < STEPS_IN_A_ROW) times.push(await model.step(call(contenders[way])));
      expect((await model.request()).lastText).toContain(`step ${calls}`);
      return times;
    });
    await interleave(1, turns);
    const { bare, tmux, shell, goal } = await interleave(rounds(14), turns);
    report(ratio(`${kind}, no goal`, shell, bare, { atMost: 1.1 }));
    report(ratio(`${kind}, with a goal`, goal, bare, { atMost: 1.5 }));
    report(ratio(`${kind}, tmux`, tmux, bare));
  }
});
