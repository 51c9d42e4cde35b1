import { execaSync } from "execa";
import { expect } from "vitest";
import { itemFor, runPlayed } from "../backlog/played-items";
import { createSandbox } from "../support/sandbox";
import { bash, goalTool, say } from "../support/script";
import { projectOf } from "./many-files";
import { amount, measure, median, ratio, rounds, timed } from "./measure";

const HOUR_MS = 3_600_000;
const MODEL_CALL_MS = 10_000;
const kilobytesIn = (folder: string) => Number.parseInt(execaSync("du", ["-sk", folder]).stdout, 10);

measure(
  "a backlog on 5,000 files, with an agent and a check that take no time",
  async (report) => {
    const sandbox = await projectOf(5000);
    const count = Math.max(20, rounds(100));
    const list = Array.from({ length: count + 1 }, (_, n) => `- [ ] item-${n}`);
    const [starts, disk]: number[][] = [[], []];
    const view = await runPlayed(sandbox, list, {
      // This check is red at the start of every item, and green after its work.
      options: { inspector: "never", check: ["test -s log && test $(wc -l < log) -gt $(git show HEAD:log | wc -l)"] },
      play({ title, sh }) {
        if (starts.push(performance.now()) === 11 || starts.length > count) disk.push(kilobytesIn(sandbox.goalHome));
        sh(`echo ${title} >> log`);
      },
    });
    expect(view.outcome, view.items[0].reason).toBe("achieved");
    const times = starts.slice(1).map((at, n) => at - starts[n]);
    report(amount("time per item", median(times), "ms", 3000));
    report(
      ratio(`items ${count - 9} to ${count}, against 1 to 10`, times.slice(-10), times.slice(0, 10), { atMost: 1.25 }),
    );
    report(amount("disk in use while item 11 runs", disk[0], "KiB"));
    report(amount("disk for each further landed item", (disk[1] - disk[0]) / (count - 10), "KiB", 200));
  },
  HOUR_MS,
);

measure(
  "four independent items on the real Copilot, with a scripted model that takes 10 s a call",
  async (report) => {
    const [one, four] = [await timeOfFour(1), await timeOfFour(4)];
    report(ratio("--jobs 4, against --jobs 1", [four], [one], { atMost: 0.33 }));
  },
  HOUR_MS,
);

async function timeOfFour(jobs: number) {
  const sandbox = createSandbox({
    "night.md": ["one", "two", "three", "four"].map((name) => itemFor(name)).join("\n"),
  });
  await sandbox.startModel(({ body }) => {
    const name = /<objective>(\w+)/.exec(JSON.stringify(body.messages))?.[1];
    const steps = [bash(`touch ${name}`), goalTool("finish", { summary: `Made the file ${name}.` })];
    const step = steps[body.messages.filter(({ role }) => role === "assistant").length] ?? say("Done.");
    return { ...step, delayMs: MODEL_CALL_MS };
  });
  const args = ["backlog", "run", "night.md", "--accept-checks", "--jobs", String(jobs), "--", "--allow-all-tools"];
  return timed(async () => {
    const { exitCode, stderr } = await sandbox.goalctl(args);
    expect(exitCode, String(stderr)).toBe(0);
  });
}
