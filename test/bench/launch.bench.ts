import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { Contender, each } from "./contenders";
import { interleave, measure, ratio, rounds, timed } from "./measure";
import { childrenOf, cpuMs } from "./processes";

type CpuTimes = Record<"shell" | "copilot", number[]>;

/** For the last Copilot's processes to go. */
const BETWEEN_LAUNCHES_MS = 300;

measure("launch to a prompt that has echoed a key, against bare", async (report) => {
  const cpu: CpuTimes = { shell: [], copilot: [] };
  const launches = await each(["bare", "tmux", "shell"], async (way) => {
    const contender = await Contender.prepare(way);
    return () => launch(contender, cpu);
  });
  await interleave(1, launches);
  const { bare, tmux, shell } = await interleave(rounds(40), launches);
  report(ratio("goal-shell", shell, bare, { atMost: 1.05 }));
  report(ratio("tmux", tmux, bare));
  report(ratio("the shell's CPU time until then, against Copilot's", cpu.shell, cpu.copilot));
});

async function launch(contender: Contender, cpu: CpuTimes) {
  contender.sessionId = randomUUID();
  const ms = await timed(async () => {
    await contender.start().untilIdle();
    contender.terminal.type("x");
    await contender.untilDraft("x");
  });
  if (contender.way === "shell") {
    const { pid } = contender.terminal;
    cpu.shell.push(cpuMs(pid));
    cpu.copilot.push(cpuMs(childrenOf(pid)[0]));
  }
  await contender.terminal.close();
  await delay(BETWEEN_LAUNCHES_MS);
  return ms;
}
