import { expect } from "vitest";
import { Contender, each, goalFlags } from "./contenders";
import { feedTranscript, longTranscript } from "./long-transcript";
import { measure, p95, type Report, ratio, rounds } from "./measure";
import { typeInto } from "./timed-work";

const PRINT_50_MB =
  "yes 'ok 1234 - an ordinary line of a test run, with its name and its time (12 ms)' | head -c 50000000";

measure("key to echo, against bare", async (report) => {
  const contenders = await each(["bare", "tmux", "shell", "kept", "goal"], Contender.idle);
  const { bare, tmux, shell, kept, goal } = await typeInto(contenders, rounds(400));
  for (const [name, of, atMost] of [
    ["p50", undefined, 1.1],
    ["p95", p95, 1.1],
  ] as const) {
    report(ratio(`${name}, no goal`, shell, bare, { of, atMost }));
    report(ratio(`${name}, beside the pane`, goal, bare, { of, atMost }));
    report(ratio(`${name}, attached to a kept shell`, kept, bare, { of, atMost: 1.15 }));
    report(ratio(`${name}, tmux`, tmux, bare, { of }));
  }
});

measure("key to echo while checks print 50 MB each, back to back", async (report) => {
  const others = await each(["bare", "tmux"], Contender.idle);
  const goal = await Contender.prepare("goal");
  await goal.start([...goalFlags(`${PRINT_50_MB}; echo >> ../runs`), "--repeat", "1000"]).untilIdle();
  reportLoaded(report, await typeInto({ ...others, goal }, rounds(200)));
  const runs = goal.sandbox.read("../runs").length;
  await goal.terminal.until(() => goal.sandbox.read("../runs").length > runs);
  report({ label: "checks run meanwhile", figures: String(runs) });
});

measure("key to echo while a 230 MB transcript is read, over and over", async (report) => {
  const transcript = await longTranscript(230);
  const contenders = await each(["bare", "tmux", "goal"], Contender.idle);
  let [isTyping, reads] = [true, 0];
  const reading = (async () => {
    for (; isTyping; reads++) await feedTranscript(contenders.goal, transcript);
  })();
  reportLoaded(report, await typeInto(contenders, rounds(200)));
  isTyping = false;
  await reading;
  expect(reads).toBeGreaterThan(0);
  report({ label: "transcripts read meanwhile", figures: String(reads) });
});

function reportLoaded(report: Report, { bare, tmux, goal }: Record<string, number[]>) {
  report(ratio("p95 under that load", goal, bare, { of: p95, atMost: 1.3 }));
  report(ratio("p95 under that load, tmux", tmux, bare, { of: p95 }));
}
