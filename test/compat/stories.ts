// Real runs against a scripted model, which between them leave every kind of file that goal-shell stores.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { backlogsOf } from "../../src/backlog/journal";
import { addItem, skipItem } from "../../src/backlog/requests";
import { BRANCH, itemFor, runPlayed } from "../backlog/played-items";
import { ALLOW_ALL, finish, fixAnswer, GOAL, scribble, startRun } from "../support/goals";
import type { Sandbox } from "../support/sandbox";
import { goalTool, inOrder, never, say, view } from "../support/script";
import { until } from "../support/until";
import { ANSWER_GOAL, App } from "../tui/app";

const paid = (step: object) => ({ ...step, credits: 1 });

export const STORIES: Record<string, (sandbox: Sandbox) => Promise<void>> = {
  /** A trusted project config and the person's own config, and a goal that is proved after a refused claim. */
  async proved(sandbox) {
    sandbox.write(".goal-shellrc.json", '{ "guard": "test -s answer.txt" }\n');
    sandbox.write("../state/config.json", '{ "maxPasses": 7 }\n');
    await sandbox.goalctl(["trust"]);
    await sandbox.startModel(
      inOrder([view("check.sh"), finish(), fixAnswer, finish(), say("VERDICT: PASS"), say("Done.")].map(paid)),
      { inspector: true },
    );
    expect((await startRun(sandbox, GOAL).result).outcome).toBe("achieved");
  },

  /** Nothing can prove this goal, so it waits for the person. */
  async review(sandbox) {
    await sandbox.startModel(inOrder([fixAnswer, finish(), say("Done.")].map(paid)));
    expect((await startRun(sandbox, ["Make the answer 42", "--inspector", "never"]).result).outcome).toBe("review");
  },

  /** The owner is killed in the middle of a pass, and leaves its held journal and its locks. */
  async killed(sandbox) {
    const checkpoint = goalTool("checkpoint", { doneSoFar: ["Read the check"], remaining: ["Change the answer"] });
    const { requests } = await sandbox.startModel(inOrder([scribble(1), checkpoint].map(paid), never));
    const { child } = startRun(sandbox, GOAL);
    await until(() => requests.length === 3);
    await until(
      async () => JSON.parse(String((await sandbox.goalctl(["status", "--json"])).stdout)).goal.credits === 2,
    );
    const goals = join(sandbox.goalHome, "goals");
    const [copilot] = readdirSync(join(goals, readdirSync(goals)[0], "children"));
    child.kill("SIGKILL");
    process.kill(Number.parseInt(copilot, 10), "SIGKILL");
    await child;
  },

  /** In the app, the agent uses a tool while its goal is paused at a limit, and the person hides the panes. */
  async paused(sandbox) {
    await sandbox.startModel(inOrder([scribble(1), say("More later."), scribble(2), say("Scribbled.")].map(paid)));
    const app = new App(sandbox, [...ANSWER_GOAL, "--max-passes", "1", ...ALLOW_ALL]);
    await app.untilStatus("paused");
    await app.ready();
    await app.submit("Scribble again");
    await app.until("Scribbled.");
    app.chord("s");
    await until(() => sandbox.exists("../state/preferences.json"));
    await app.close();
  },

  /** Plain Copilot, with installed hooks, works on a goal until its pass limit. */
  async plain(sandbox) {
    await sandbox.goalctl(["install", "--target", "all"]);
    await sandbox.startModel(inOrder([scribble(1), say("More later."), scribble(2), say("More later.")].map(paid)));
    const prompt = 'New goal: Make the answer 42 --check "sh check.sh" --max-passes 2';
    await sandbox.runCopilot(["-p", prompt, ...ALLOW_ALL]);
  },
};

/** A night that is merged, and a second in which two items conflict, one waits in review and one is skipped. */
export async function twoNights(sandbox) {
  const play = ({ title, sh, spend }) => {
    spend(2);
    sh(`touch ${title}${"bc".includes(title) ? `; echo ${title} > both` : ""}`);
  };
  await runPlayed(sandbox, itemFor("a"), { play, totalCredits: 50 });
  sandbox.git("merge", BRANCH);
  await runPlayed(sandbox, [itemFor("a"), itemFor("b"), itemFor("c"), "- [ ] d", "- [x] e"], { play, jobs: 2 });
  const [journal] = backlogsOf(sandbox.goalHome, sandbox.dir);
  skipItem(journal, addItem(journal, "f"));
}
