import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { keptShells } from "../../src/tui/kept/records";
import { ALLOW_ALL, ANSWER_PROJECT, finish, fixAnswer } from "../support/goals";
import { endKeptShellsAfterTest } from "../support/kept-shells";
import { createSandbox, GOALCTL } from "../support/sandbox";
import { bash, say } from "../support/script";
import { until } from "../support/until";
import { ANSWER_GOAL, App, isAlive } from "../tui/app";
import { amount, measure, median, ratio, soakPasses } from "./measure";
import { memory, processesOf } from "./processes";

const PASSES = soakPasses(200);
const RESTORE_EVERY = 7;

/** The ways in which a terminal goes. One that stays is taken over by the next. */
const WAYS_TO_LEAVE: Record<string, (app: App) => unknown> = {
  detached: (app) => app.chord("d"),
  closed: (app) => app.close(),
  killed: (app) => process.kill(app.pid, "SIGKILL"),
  "taken over": () => {},
};

measure(
  `${PASSES} passes in a kept shell, while terminals come and go`,
  async (report) => {
    const sandbox = createSandbox(ANSWER_PROJECT);
    endKeptShellsAfterTest(sandbox);
    const seen = { prompts: 0, billed: 0 };
    const reply = ({ lastText }) => {
      if (lastText.includes("Accepted")) return say("Done.");
      if (seen.prompts > PASSES) return finish();
      if (lastText.includes("note saved")) return say("Enough for now.");
      seen.prompts += 1;
      return seen.prompts > PASSES ? fixAnswer : bash(`echo x > note-${seen.prompts}.txt; echo note "saved"`);
    };
    const model = await sandbox.startModel((request) => {
      model.requests.length = 0;
      seen.billed += 0.25;
      return { ...reply(request), credits: 0.25 };
    });
    const notes = () => readdirSync(sandbox.dir).filter((name) => name.startsWith("note-"));
    const goalctl = async (...args: string[]) => (await sandbox.goalctl(args)).exitCode;
    const restoreAndUndo = async () => {
      expect(await goalctl("pause")).toBe(0);
      // A restore is refused until the turn that was running has ended.
      await expect.poll(() => goalctl("restore", "--pass", "0"), { timeout: 60_000 }).toBe(0);
      expect(notes()).toEqual([]);
      expect([await goalctl("restore", "--undo"), await goalctl("resume")]).toEqual([0, 0]);
    };

    const limit = ["--max-passes", String(PASSES * 2)];
    let app = new App(sandbox, ["--keep-running", ...ANSWER_GOAL, ...limit, ...ALLOW_ALL]);
    const counts: Record<string, number> = {};
    const count = (name: string) => Object.assign(counts, { [name]: (counts[name] ?? 0) + 1 });
    const heap: number[] = [];
    await app.until(() => seen.prompts > 0);
    const [{ pid }] = keptShells(sandbox.env);
    for (let round = 1; seen.prompts < PASSES; round++) {
      const [way, leave] = Object.entries(WAYS_TO_LEAVE)[round % 4];
      await leave(app);
      count(way);
      const { prompts } = seen;
      await until(() => seen.prompts > Math.min(prompts, PASSES));
      if (round % RESTORE_EVERY === 0 && seen.prompts < PASSES - 5) {
        await restoreAndUndo();
        count("restored and undone");
      }
      const left = app;
      app = new App(sandbox, ["attach"], { script: GOALCTL, cols: 120 + (round % 5) * 10, rows: 30 + (round % 3) * 5 });
      await app.until("GOAL");
      await left.exited;
      if (way !== "killed") expect(left.modes, way).toEqual(left.untouchedModes);
      heap.push(memory(pid).own);
    }
    await app.untilStatus("complete");
    app.resize(140, 40);
    expect(await app.quit()).toBe(0);
    await until(() => !isAlive(pid));

    const events = Object.entries(counts).map(([name, times]) => `${name} ×${times}`);
    report({ label: "passes", figures: `${app.goal.progress.passes}; ${events.join(", ")}` });
    report(amount(`files lost, of ${PASSES}`, PASSES - notes().length, "", 0));
    report(amount("goals lost or doubled", Math.abs(readdirSync(join(sandbox.goalHome, "goals")).length - 1), "", 0));
    report(amount(`credits lost, of ${seen.billed}`, Math.abs(seen.billed - app.goal.spend.credits), "", 0));
    report(amount("processes left", processesOf(sandbox.goalHome).length, "", 0));
    const quarter = Math.max(1, Math.floor(heap.length / 4));
    const [early, late] = [heap.slice(quarter, quarter * 2), heap.slice(-quarter)];
    report(ratio("own memory, last quarter against second", late, early, { atMost: 1.15, of: median, unit: "MB" }));
  },
  3_000_000,
);
