import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ALLOW_ALL, ANSWER_CHECK, ANSWER_PROJECT, finish, fixAnswer } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, failWith, never, say } from "../support/script";
import { until } from "../support/until";
import { amount, measure, median, ratio, soakPasses } from "./measure";
import { memory, processesOf } from "./processes";

const PASSES = soakPasses(500);
/** By the pass that it strikes in. Our own kills come early, so that one process runs long enough to show a leak. */
const FAULTS: Record<string, (pass: number) => boolean> = {
  "our kill": (pass) => pass % 13 === 0 && pass < PASSES / 5,
  "Copilot's kill": (pass) => pass % 47 === 0,
  outage: (pass) => pass % 59 === 0,
};
const COMPACT_EVERY = 30;

measure(
  `${PASSES} passes with outages, compactions and kills`,
  async (report) => {
    const sandbox = createSandbox(ANSWER_PROJECT);
    const struck = new Map<number, string>();
    const seen = { pass: 0, prompts: 0, billed: 0, calls: 0, compactions: 0 };
    const heap: number[] = [];
    const runs = [];
    const sessions = join(sandbox.copilotHome, "session-state");
    const transcript = () =>
      readFileSync(
        join(
          sessions,
          readdirSync(sessions).find((name) => name[0] !== "."),
          "events.jsonl",
        ),
        "utf8",
      );
    const recorded = () => transcript().match(/"type":"session\.(usage_record|compaction_complete)"/g).length;

    const strike = async (fault: string) => {
      struck.set(seen.pass, fault);
      if (fault === "outage") return failWith(seen.pass % 2 === 0 ? 429 : 500);
      // Copilot writes its transcript in batches, and a call that it never wrote down is known to nobody.
      await until(() => recorded() >= seen.calls);
      process.kill(fault === "our kill" ? runs.at(-1).pid : Number(sandbox.read("../copilot.pid")), "SIGKILL");
      return never();
    };
    const reply = ({ lastText }) => {
      if (/detailed summary|summar\w+ (of )?the conversation/i.test(lastText)) {
        seen.compactions += 1;
        return say("<overview>Scribbling.</overview>");
      }
      if (/Goal(: work| still open)/.test(lastText)) {
        seen.prompts += 1;
        if (seen.prompts > seen.pass + struck.size) seen.pass += 1;
        if (seen.pass > PASSES / 5) heap.push(memory(runs.at(-1).pid).own);
        if (seen.pass >= PASSES) return { tools: [...fixAnswer.tools] };
        const promptTokens = seen.pass % COMPACT_EVERY === 0 ? 60_000 : 100;
        return { ...bash(`echo $PPID > ../copilot.pid; echo ${seen.prompts} > scratch.txt`), promptTokens };
      }
      if (seen.pass >= PASSES) return lastText.includes("Accepted") ? say("Done.") : finish();
      const fault = Object.keys(FAULTS).find((name) => FAULTS[name](seen.pass));
      return fault === undefined || struck.has(seen.pass) ? say("Enough for now.") : strike(fault);
    };
    const model = await sandbox.startModel(async (request) => {
      // The requests of 500 passes would fill this process's memory.
      model.requests.length = 0;
      const answer = await reply(request);
      if (answer.status !== undefined) return answer;
      seen.calls += 1;
      seen.billed += 0.25;
      return { ...answer, credits: 0.25 };
    });

    const args = [
      "run",
      "--json",
      "Make the answer 42",
      ...ANSWER_CHECK,
      "--max-passes",
      String(PASSES * 2),
      "--",
      ...ALLOW_ALL,
    ];
    do runs.push(sandbox.goalctl(args));
    while ((await runs.at(-1)).signal === "SIGKILL");

    const { stdout, stderr } = await runs.at(-1);
    const { outcome, goal } = JSON.parse(stdout);
    expect(outcome, stderr.slice(-2000)).toBe("achieved");
    const count = (fault: string) => [...struck.values()].filter((name) => name === fault).length;
    const faults = `${Object.keys(FAULTS)
      .map((name) => `${name} ×${count(name)}`)
      .join(", ")}, compaction ×${seen.compactions}`;
    report({ label: "passes", figures: `${goal.passes}; ${faults}` });
    report(amount("goals lost or doubled", Math.abs(readdirSync(join(sandbox.goalHome, "goals")).length - 1), "", 0));
    report(amount(`credits lost, of ${seen.billed}`, Math.abs(seen.billed - goal.credits), "", 0));
    // Each pass has one prompt, and each fault cuts a pass off and calls for one more.
    report(amount("prompts sent twice or lost", Math.abs(seen.prompts - goal.passes - struck.size), "", 0));
    report(amount("processes left", processesOf(sandbox.goalHome).length, "", 0));
    const quarter = Math.floor(heap.length / 4);
    const [early, late] = [heap.slice(quarter, quarter * 2), heap.slice(-quarter)];
    report(ratio("own memory, last quarter against second", late, early, { atMost: 1.15, of: median, unit: "MB" }));
    const highest = (values) => Math.max(...values);
    report(ratio("its peak, likewise", [highest(late)], [highest(early)], { atMost: 1.15, of: median, unit: "MB" }));
  },
  3_000_000,
);
