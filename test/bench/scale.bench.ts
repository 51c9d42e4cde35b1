import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import { openGoal } from "../../src/engine/open-goal";
import { checkpointOf } from "../../src/goal/checkpoint";
import { parseReport } from "../../src/goal/report";
import { checked, files } from "../support/journal-events";
import { createSandbox, GOALCTL, type Sandbox } from "../support/sandbox";
import { writerOf } from "../support/writer";
import { projectOf } from "./many-files";
import { interleave, measure, type Report, ratio, rounds } from "./measure";

const USUAL = { goals: 100, events: 2000, files: 5000 };
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

measure("time and peak memory at ten times the usual work", async (report) => {
  const goals = [1, 10].map((times) => withGoals(USUAL.goals * times));
  await compare(report, "1,000 goals: status", goals, ["status"], rounds(7));
  await compare(report, "1,000 goals: list", goals, ["list"], rounds(7));
  const events = [1, 10].map((times) => withEvents(USUAL.events * times));
  await compare(report, "20,000 events: status", events, ["status"], rounds(7));
  await compare(report, "20,000 events: log", events, ["log"], rounds(7));
  const projects = [await projectOf(USUAL.files), await projectOf(USUAL.files * 10)];
  const open = ["open", "A goal", "--check", "false", "--replace-existing"];
  await compare(report, "50,000 files: open", projects, open, rounds(3));
});

async function compare(report: Report, label: string, [usual, tenfold]: Sandbox[], args: string[], count: number) {
  const peaks = new Map([usual, tenfold].map((sandbox) => [sandbox, [] as number[]]));
  const run = (sandbox: Sandbox) => async () => {
    const start = performance.now();
    const options = { cwd: sandbox.dir, env: sandbox.env, encoding: "utf8", maxBuffer: 2 ** 30 } as const;
    const { status, stderr } = spawnSync(process.execPath, ["--import", PRINT_PEAK, GOALCTL, ...args], options);
    const ms = performance.now() - start;
    expect(status, stderr).toBe(0);
    peaks.get(sandbox).push(Number(stderr.trim().split("\n").at(-1)) / 1024);
    return ms;
  };
  const times = await interleave(count, { usual: run(usual), tenfold: run(tenfold) });
  report(ratio(`${label}, time`, times.tenfold, times.usual, { atMost: 10 }));
  report(ratio(`${label}, memory`, peaks.get(tenfold), peaks.get(usual), { atMost: 10, unit: "MB" }));
}

/** One open goal, and closed ones. */
function withGoals(count: number) {
  const sandbox = createSandbox();
  for (let n = 1; n < count; n++) {
    const record = open(sandbox);
    record.decide(
      () => [...pass(record, n), { type: "stopped", cause: "cancelled", outcome: "cancelled", reason: "Cancelled." }],
      false,
    );
  }
  open(sandbox);
  return sandbox;
}

function withEvents(count: number) {
  const sandbox = createSandbox();
  const record = open(sandbox);
  for (let written = 0; written < count; ) {
    for (const event of pass(record, written)) {
      record.decide(() => [event], false);
      written++;
    }
  }
  return sandbox;
}

function open({ goalHome, dir }: Sandbox) {
  const draft = { objective: "A goal", options: { check: ["npm test"] } };
  return writerOf(openGoal(goalHome, { draft, cwd: dir, by: "person" }));
}

/** The events of one pass of twelve tool calls, a checkpoint and a red check. */
function pass({ goal }, n: number) {
  const snapshot = String(n).padStart(40, "0");
  const calls = Array.from({ length: 12 }, (_, call) => [
    { type: "spent", key: randomUUID(), credits: 0.5, tokens: 20_000, source: "main" },
    { type: "called", signature: `${n}-${call}`, failed: false, work: true },
    { type: "looked", files: [`src/${n}-${call}.js`] },
  ]);
  const { event } = checkpointOf(
    goal,
    parseReport({ historyNote: `Step ${n}`, remaining: [`Task ${n}`] }),
    "agent",
    null,
  );
  const end = { type: "pass-ended", note: "stopped early", progress: true, edited: true, wall: null, gaps: 1 };
  return [{ type: "pass-started" }, ...calls.flat(), event, files(snapshot), checked(snapshot, "fail"), end];
}
