import { Contender, each } from "./contenders";
import { interleave, measure, ratio, rounds } from "./measure";
import { childrenOf, cpuMs } from "./processes";
import { launch } from "./timed-work";

// BENCH_SHELL=PREFIX/bin/goal-shell measures an installed package in place of this checkout.
measure("launch to a prompt that has echoed a key, against bare", async (report) => {
  const cpu = { shell: [], copilot: [] };
  const launches = await each(["bare", "npm", "shell"], async (way) => {
    const contender = await Contender.prepare(way, process.env.BENCH_SHELL);
    const countCpu = ({ pid }) => {
      cpu.shell.push(cpuMs(pid));
      cpu.copilot.push(cpuMs(childrenOf(pid)[0]));
    };
    return () => launch(contender, way === "shell" ? countCpu : undefined);
  });
  await interleave(1, launches);
  const { bare, npm, shell } = await interleave(rounds(40), launches);
  report(ratio("goal-shell", shell, bare, { atMost: 1.15 }));
  report(ratio("goal-shell, against npm's launcher", shell, npm));
  report(ratio("the shell's CPU time until then, against Copilot's", cpu.shell, cpu.copilot));
});
