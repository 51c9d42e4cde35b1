import { Contender, each } from "./contenders";
import { interleave, measure, ratio, rounds } from "./measure";
import { STEP_KINDS, stepsOf } from "./timed-work";

measure("one tool step with an instant model, against bare", async (report) => {
  const contenders = await each(["bare", "tmux", "shell", "goal"], Contender.working);
  for (const kind of Object.keys(STEP_KINDS)) {
    const turns = await each(["bare", "tmux", "shell", "goal"], (way) => stepsOf(contenders[way], kind));
    await interleave(1, turns);
    const { bare, tmux, shell, goal } = await interleave(rounds(14), turns);
    report(ratio(`${kind}, no goal`, shell, bare, { atMost: 1.1 }));
    report(ratio(`${kind}, with a goal`, goal, bare, { atMost: 1.5 }));
    report(ratio(`${kind}, tmux`, tmux, bare));
  }
});
