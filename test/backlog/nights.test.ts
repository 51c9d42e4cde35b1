import { expect, test } from "vitest";
import { backlogsOf } from "../../src/backlog/journal";
import { retryItem, skipItem } from "../../src/backlog/requests";
import { createSandbox } from "../support/sandbox";
import { BRANCH, itemFor, runPlayed } from "./played-items";

const states = ({ items }) => items.map(({ title, status }) => `${title} ${status}`);
const journalOf = (sandbox) => backlogsOf(sandbox.goalHome, sandbox.dir)[0];

/** Each item costs 2 credits. `stuck` stalls, with half of its work done. */
async function night(sandbox, names, { stuck = "", ...more } = {}) {
  const seen = { warnings: [], notice: undefined, played: [], sawToday: [] };
  const view = await runPlayed(
    sandbox,
    names.map((name) => itemFor(name)),
    {
      onStart: (_, warnings, notice) => Object.assign(seen, { warnings, notice }),
      play: ({ title, sh, spend, stop }) => {
        seen.played.push(title);
        spend(2);
        if (title === stuck) return void [sh("touch half"), stop("no-progress")];
        sh(`echo ${title} > ${title}`);
      },
      ...more,
    },
  );
  return { view, ...seen };
}

function commit(sandbox, name, text = "new\n") {
  sandbox.write(name, text);
  sandbox.git("add", name);
  sandbox.git("commit", "-qm", `Change ${name}`);
}

test("after a squash the list starts from HEAD with new totals; what was done stays so, and unfinished work is kept", async () => {
  const sandbox = createSandbox({ README: "" });
  expect((await night(sandbox, ["a", "b"], { stuck: "b", totalCredits: 5 })).view).toMatchObject({ credits: 4 });
  sandbox.git("merge", "--squash", BRANCH);
  sandbox.git("commit", "-qm", "Last night");
  commit(sandbox, "a", "changed since\n");
  retryItem(journalOf(sandbox), "2");

  const { view, notice, warnings, played } = await night(sandbox, ["a", "b", "c"]);
  expect({ notice, warnings, played }).toEqual({
    notice: "goals/night was merged, so a new night starts from HEAD, with new totals.",
    warnings: [],
    played: ["b", "c"],
  });
  expect(states(view)).toEqual(["a done-before", "b complete", "c complete"]);
  expect(view).toMatchObject({ credits: 4, totalCredits: 5, base: sandbox.git("rev-parse", "main") });
  expect(view.reason).toBe("Complete: 2 of 2 items landed on goals/night.");
  expect(sandbox.git("diff", "--name-only", "main", BRANCH).split("\n")).toEqual(["b", "c", "half"]);

  sandbox.git("merge", "-q", BRANCH);
  const third = await night(sandbox, ["d"]);
  expect(states(third.view)).toEqual(["d complete"]);
  expect(third.view).toMatchObject({ credits: 2, reason: "Complete: 1 of 1 item landed on goals/night." });
});

test("a branch that is unmerged goes on, and HEAD's new commits are named first; once deleted it is over", async () => {
  const sandbox = createSandbox({ README: "" });
  await night(sandbox, ["a"]);
  const tip = sandbox.git("rev-parse", BRANCH);
  sandbox.git("switch", "-q", "--detach", BRANCH);
  expect(await night(sandbox, ["a"])).toMatchObject({ warnings: [], view: { credits: 2 } });
  sandbox.git("switch", "-q", "main");
  commit(sandbox, "mine");
  const { warnings, view } = await night(sandbox, ["a"]);
  expect(warnings).toEqual([expect.stringContaining("goals/night is not merged, and lacks 1 commit of HEAD")]);
  expect(view.items[0].commit).toBe(tip);

  sandbox.git("branch", "-D", BRANCH);
  const after = await night(sandbox, ["a"]);
  expect(after.warnings).toEqual([
    expect.stringMatching(`lacks what landed.*"a".*git branch NAME ${tip.slice(0, 12)}`),
  ]);
  expect(after).toMatchObject({ played: [], view: { outcome: "achieved", credits: 0 } });
  retryItem(journalOf(sandbox), "1");
  expect(states((await night(sandbox, ["a"])).view)).toEqual(["a complete"]);
});

test("a branch on which nothing landed follows HEAD and keeps its totals; a skipped item leaves nothing to do", async () => {
  const sandbox = createSandbox({ README: "" });
  await night(sandbox, ["a"], { stuck: "a" });
  commit(sandbox, "mine");
  skipItem(journalOf(sandbox), "1");
  const { view, warnings } = await night(sandbox, ["a"]);
  expect(sandbox.git("rev-parse", BRANCH)).toBe(sandbox.git("rev-parse", "main"));
  expect({ warnings, ...view }).toMatchObject({
    ...{ warnings: [], credits: 2, outcome: "achieved", items: [{ status: "skipped", next: null }] },
    reason: "Nothing is left to do: 0 of 1 item landed on goals/night, and you skipped 1.",
  });
});

test("a check of every item that cannot start is wrong usage, and one item's own holds up only that item", async () => {
  const sandbox = createSandbox({ README: "" });
  const options = { inspector: "never", guard: ["no-such-command"] };
  await expect(runPlayed(sandbox, itemFor("a"), { options })).rejects.toThrow(/cannot start.*add --force/);
  const view = await runPlayed(sandbox, "- [ ] b\n  - check: `no-such-command`", { branch: "goals/other" });
  expect(view).toMatchObject({ outcome: "review", items: [{ status: "blocked" }] });
});
