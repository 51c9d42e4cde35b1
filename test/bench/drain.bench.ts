import { each } from "./contenders";
import { prepareFlood } from "./flood";
import { interleave, measure, ratio, rounds } from "./measure";

measure("draining 50 MB of coloured lines from the child", async (report) => {
  const drains = await each(["bare", "tmux", "shell"], prepareFlood());
  const { bare, tmux, shell } = await interleave(rounds(7), drains);
  report(ratio("goal-shell, against tmux", shell, tmux, { atMost: 1 }));
  report(ratio("goal-shell, against a pty that discards it", shell, bare));
});
