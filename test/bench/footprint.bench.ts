import { setTimeout as delay } from "node:timers/promises";
import { scribble } from "../support/goals";
import { say } from "../support/script";
import { Contender } from "./contenders";
import { feedTranscript, longTranscript } from "./long-transcript";
import { amount, measure, ratio, rounds } from "./measure";
import { cpuMs, descendant, memory } from "./processes";

/** V8 tidies its heap once, about 8 s after a busy spell. */
const SETTLE_MS = 12_000;
/** What counts as no CPU: a millisecond in each second. */
const NEXT_TO_NONE = 0.1;

measure("CPU and memory of our two processes, the shell and its MCP server", async (report) => {
  const noGoal = await Contender.idle("shell");
  const waiting = await Contender.working("goal", () => ["--interval", "1h"]);
  await waiting.model.step(scribble(1));
  waiting.model.answer(say("That should do."));
  await waiting.terminal.until("Next pass");
  const working = await Contender.working("goal");
  const all = [noGoal, waiting, working];
  await delay(SETTLE_MS);

  const cpu = () => all.map((contender) => sum(ourProcesses(contender).map(cpuMs)));
  const [before, ms] = [cpu(), rounds(15) * 1000];
  await delay(ms);
  const shares = cpu().map((after, n) => (100 * (after - before[n])) / ms);
  report(amount("idle CPU, no goal", shares[0], "%", NEXT_TO_NONE));
  report(amount("idle CPU, an active goal counting down", shares[1], "%", 1));
  report(amount("CPU while Copilot's spinner turns", shares[2], "%"));
  for (const [label, contender] of [
    ["no goal", noGoal],
    ["an active goal", waiting],
  ] as const) {
    const [shell, server] = ourProcesses(contender).map(memory);
    report(amount(`memory, ${label}`, shell.resident + server.own, "MB", 100));
    report(amount("  the shell, resident", shell.resident, "MB"));
    report(amount("  the server, less pages shared with it", server.own, "MB"));
    report(amount("  the server, resident", server.resident, "MB"));
  }
});

measure("the shell's peak memory at ten times the transcript", async (report) => {
  const peakAfter = async (megabytes: number) => {
    const contender = await Contender.idle("goal");
    await feedTranscript(contender, await longTranscript(megabytes));
    const { peak } = memory(contender.terminal.pid);
    await contender.terminal.close();
    return [peak];
  };
  const [small, large, huge] = [await peakAfter(23), await peakAfter(230), await peakAfter(2300)];
  report(ratio("230 MB against 23 MB", large, small, { atMost: 1.1, unit: "MB" }));
  report(ratio("2,300 MB against 230 MB", huge, large, { atMost: 1.1, unit: "MB" }));
});

function ourProcesses({ terminal }: Contender) {
  return [terminal.pid, descendant(terminal.pid, "mcp.js")];
}

function sum(values: number[]) {
  return values.reduce((total, value) => total + value, 0);
}
