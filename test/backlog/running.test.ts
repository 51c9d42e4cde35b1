import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { backlogsOf } from "../../src/backlog/journal";
import { renderReport } from "../../src/backlog/report";
import { addItem, askToStop, moveItem, retryItem, skipItem } from "../../src/backlog/requests";
import { readGoal } from "../../src/store/goal-index";
import { createSandbox } from "../support/sandbox";
import { until } from "../support/until";
import { BRANCH, itemFor, runPlayed } from "./played-items";

const subjects = (sandbox) =>
  sandbox.git("log", "--reverse", "--format=%s", `main..${BRANCH}`).split("\n").filter(Boolean);
const states = ({ items }) => items.map(({ title, status }) => `${title} ${status}`);
const journalOf = (sandbox) => backlogsOf(sandbox.goalHome, sandbox.dir)[0];

test("items land in order on what came before, and nothing of the person's is touched", async () => {
  const sandbox = createSandbox({ ".gitignore": "node_modules\n", "node_modules/dep/x": "1", "mine.txt": "old\n" });
  sandbox.write("mine.txt", "staged\n");
  sandbox.git("add", "mine.txt");
  sandbox.write("mine.txt", "edited\n");
  const mine = () => [
    sandbox.git("status", "--porcelain", "--branch"),
    sandbox.git("diff", "HEAD"),
    sandbox.git("stash", "list"),
  ];
  const before = mine();
  const goals = {};
  let warnings = [];
  const view = await runPlayed(sandbox, [itemFor("b", "after: 2", "Is there", "[ ] Think"), itemFor("a"), "- [x] c"], {
    onStart: (_, found) => (warnings = found),
    play: ({ title, goal, sh, spend }) => {
      goals[title] = structuredClone(goal);
      spend(2);
      sh(`grep -q old mine.txt && test -f node_modules/dep/x && touch ${title}`);
      // An item's packages reach the items after it.
      sh(title === "a" ? "echo {} > package.json && mkdir node_modules/new" : "test -d node_modules/new/");
    },
  });

  expect(view, renderReport(view)).toMatchObject({ outcome: "achieved", credits: 4, branch: BRANCH });
  expect(states(view)).toEqual(["b complete", "a complete", "c done-before"]);
  expect(subjects(sandbox)).toEqual(["a", "b"]);
  expect(view.items[0]).toMatchObject({ after: ["2"], basis: "proved", commit: sandbox.git("rev-parse", BRANCH) });
  expect(sandbox.git("log", "-1", "--format=%B", BRANCH)).toMatch(
    /`test -f b` failed before and passes now.*Basis: proved/s,
  );
  expect(sandbox.git("diff", "--name-only", "main", BRANCH)).toBe("a\nb\npackage.json");
  expect(goals.b.settings).toMatchObject({ check: ["test -f b"], guard: ["test -f a"] });
  expect(goals.b.notes.constraints.at(-1)).toContain("a (Made the file a)");
  expect([...goals.b.items.values(), ...goals.b.requirements].map(({ text }) => text)).toEqual(["Think", "Is there"]);
  expect(warnings).toEqual(["Your uncommitted changes are not included: mine.txt."]);
  expect(mine()).toEqual(before);
  expect(sandbox.exists("node_modules/new")).toBe(false);
  expect(readdirSync(goals.b.cwd)).toEqual([]);
  expect((await sandbox.goalctl(["verify", "--id", goals.b.id])).stderr).toContain("its copy has been removed");
  expect((await sandbox.goalctl(["diff", "--id", goals.b.id])).stdout).toContain("b/b");
});

test("an item that does not land is kept and holds up only what needs it; approving it lands it", async () => {
  const sandbox = createSandbox({ "x.txt": "x" });
  const list = ["- [ ] a", itemFor("b", "after: 1"), itemFor("c"), itemFor("d")];
  const played = [];
  const play = ({ title, sh, stop }) => {
    played.push(title);
    sh(`touch ${title}`);
    if (title === "c") stop("agent-blocked", "@someone has the <password>");
  };
  const first = await runPlayed(sandbox, list, { play });
  expect([first.outcome, ...states(first)]).toEqual(["review", "a review", "b skipped", "c blocked", "d complete"]);
  expect(sandbox.git("diff", "--name-only", "main", first.items[2].keptOn)).toBe("c");
  const report = renderReport(first);
  expect(first.items[0].next).toContain("`goalctl approve 1`");
  expect(report).toContain("`@someone` has the \\<password\\>");

  const approved = await sandbox.goalctl(["approve", "--id", first.items[0].goalId]);
  expect(approved.stdout).toContain("Item 1 landed on goals/night");
  const second = await runPlayed(sandbox, list, { play });
  expect(states(second)).toEqual(["a complete", "b complete", "c blocked", "d complete"]);
  expect([second.items[0].basis, played, subjects(sandbox)]).toEqual([
    "approved",
    ["a", "c", "d", "b"],
    ["d", "a", "b"],
  ]);
  expect(sandbox.git("for-each-ref", "--format=%(refname:short)", "refs/heads/goals/night-kept")).toBe(
    first.items[2].keptOn,
  );
});

test.each([
  ["conflict", "echo b > shared", "Resolve the conflict markers in shared", "grep -q '<<<<' shared && echo a > shared"],
  ["break each other", "touch poison", "`test -f a && test ! -e poison` fails", "rm poison"],
])("of two items that %s, the later goes back to its agent", async (_, harm, told, mend) => {
  const sandbox = createSandbox({ shared: "old\n" });
  const feedback = [];
  const view = await runPlayed(sandbox, ["- [ ] a\n  - check: `test -f a && test ! -e poison`", itemFor("b")], {
    jobs: 2,
    async play({ title, goal, sh, spend }) {
      spend(1);
      if (title === "a") return until(() => feedback.length > 0).then(() => sh("touch a; echo a > shared"));
      if (feedback.push(goal.prompting.feedback) > 1) return sh(`test -f a && test -f b && ${mend}`);
      await until(() => journalOf(sandbox).backlog.landed.length === 1);
      sh(`touch b; ${harm}`);
    },
  });
  expect(feedback).toEqual([null, expect.stringContaining(told)]);
  expect(view.items).toMatchObject([{ credits: 1 }, { credits: 2, status: "complete", basis: "proved" }]);
  expect(sandbox.git("ls-tree", "--name-only", BRANCH)).toBe("a\nb\nshared");
  expect(sandbox.git("show", `${BRANCH}:shared`)).toBe("a");
});

test("a hidden check that fails on the merged files sends the item back without showing itself", async () => {
  const sandbox = createSandbox();
  const feedback = [];
  const view = await runPlayed(sandbox, [itemFor("a"), itemFor("b")], {
    jobs: 2,
    options: { inspector: "never", hiddenCheck: ["echo unseen; ! (test -e x && test -e y)"] },
    async play({ title, goal, sh }) {
      if (title === "a") return until(() => feedback.length > 0).then(() => sh("touch a x"));
      if (feedback.push(goal.prompting.feedback) > 1) return sh("rm y");
      await until(() => journalOf(sandbox).backlog.landed.length === 1);
      sh("touch b y");
    },
  });
  expect([view.outcome, feedback[1]]).toEqual(["achieved", expect.stringContaining("a hidden check fails")]);
  expect(JSON.stringify([feedback, view, sandbox.git("log", BRANCH)])).not.toContain("unseen");
});

test("the total credits hold over items and runs, and a higher total goes on with the same goal", async () => {
  const sandbox = createSandbox();
  const list = [itemFor("a"), itemFor("b")];
  const play = ({ title, goal, sh, spend }) => {
    if (goal.spend.credits === 0) spend(3);
    sh(`touch ${title}`);
  };
  const first = await runPlayed(sandbox, list, { play, totalCredits: 5 });
  expect([first.outcome, first.credits, ...states(first)]).toEqual(["exhausted", 6, "a complete", "b paused"]);
  expect(await runPlayed(sandbox, list, { play: expect.unreachable })).toMatchObject({ outcome: "exhausted" });
  const last = await runPlayed(sandbox, list, { play, totalCredits: 9 });
  expect(last).toMatchObject({ outcome: "achieved", credits: 6, items: [{}, { goalId: first.items[1].goalId }] });
});

test("a landed item with a new title is not paid for again, and one in doubt waits for the person", async () => {
  const sandbox = createSandbox();
  await runPlayed(sandbox, [itemFor("tax"), itemFor("tips")]);
  const list = ["- [ ] Add the tax\n  - check: `test -f tax`", "- [ ] tips jar\n  - check: `test -f jar`"];
  sandbox.write("night.md", list.join("\n"));
  const dry = await sandbox.goalctl(["backlog", "run", "night.md", "--accept-checks", "--dry-run"]);
  let warnings = [];
  const view = await runPlayed(sandbox, list, { play: expect.unreachable, onStart: (_, found) => (warnings = found) });
  expect(states(view)).toEqual(["Add the tax complete", "tips jar blocked", "tips complete"]);
  expect(warnings[0]).toBe('Item 1 has landed as "tax", and does not run again.');
  expect(warnings[1]).toMatch(/Item 2 waits for you. It may be "tips".*`goalctl backlog retry 2`/);
  expect(dry.stderr).toContain(warnings[1]);
  retryItem(journalOf(sandbox), "2");
  await runPlayed(sandbox, list);
  expect(subjects(sandbox)).toEqual(["tax", "tips", "tips jar"]);
});

test("the total time interrupts an item that never ends", async () => {
  const play = ({ signal }) => signal.aborted || once(signal, "abort");
  const view = await runPlayed(createSandbox(), [itemFor("a"), itemFor("b")], { play, totalTime: 500 });
  expect(view).toMatchObject({ outcome: "exhausted", reason: expect.stringContaining("--total-time") });
  expect(view.items[1].status).toBe("waiting");
});

test.each([
  ["quota", "exhausted", 1],
  ["signed-out", "error", 1],
  ["no-progress", "review", 3],
])("items that stop for %s end the run as %s after %i", async (cause, outcome, count) => {
  const view = await runPlayed(createSandbox(), ["- a", "- b", "- c", "- d"], { play: ({ stop }) => stop(cause) });
  expect([view.outcome, view.items.filter(({ goalId }) => goalId !== null).length]).toEqual([outcome, count]);
});

test("a running backlog follows skip, move, add, retry and stop, and refuses a second runner", async () => {
  const sandbox = createSandbox();
  const list = [itemFor("a"), itemFor("b"), itemFor("c")];
  let isSkipped = false;
  const running = runPlayed(sandbox, list, {
    stayOpen: true,
    async play({ title, sh, signal }) {
      if (isSkipped) return sh(`touch ${title}`);
      isSkipped = true;
      await expect(runPlayed(sandbox, list)).rejects.toThrow("is already running this backlog");
      moveItem(journalOf(sandbox), "3", -1);
      addItem(journalOf(sandbox), "d", { checks: ["test -f d"] });
      skipItem(journalOf(sandbox), "1");
      await once(signal, "abort");
    },
  });
  await until(() => journalOf(sandbox)?.backlog.landed.length === 3);
  retryItem(journalOf(sandbox), "1");
  await until(() => journalOf(sandbox).backlog.landed.length === 4);
  askToStop(journalOf(sandbox));
  expect([(await running).outcome, subjects(sandbox)]).toEqual(["achieved", ["c", "b", "d", "a"]]);
});

test("a list's commands do not run unless accepted, and a branch that is not ours to move is refused", async () => {
  const sandbox = createSandbox();
  const ran = join(sandbox.root, "ran");
  const list = [`- [ ] a\n  - check: \`touch ${ran}\``];
  const view = await runPlayed(sandbox, list, { acceptChecks: false });
  expect([existsSync(ran), readGoal(sandbox.goalHome, view.items[0].goalId).settings.check]).toEqual([false, []]);
  await expect(runPlayed(sandbox, list, { branch: "main" })).rejects.toThrow("exists, and is no backlog's");
  await expect(runPlayed(sandbox, list, { branch: "a..b" })).rejects.toThrow("cannot name a git branch");
});

test("while the branch is checked out the work goes on, and lands afterwards at no cost, behind the person's commit", async () => {
  const sandbox = createSandbox();
  const list = [itemFor("a"), itemFor("b", "after: 1")];
  const play = ({ sh, title }) => {
    sh(title === "a" ? "touch a" : "cp a b");
    sandbox.git("switch", "--quiet", BRANCH);
  };
  expect(await runPlayed(sandbox, list, { play })).toMatchObject({
    outcome: "review",
    reason: expect.stringContaining("0 of 2 items landed on goals/night, and 2 more will once"),
  });
  expect([subjects(sandbox), sandbox.git("status", "--porcelain")]).toEqual([[], ""]);
  sandbox.write("mine", "");
  sandbox.commit("Mine");
  sandbox.git("switch", "--quiet", "main");
  let warnings = [];
  const view = await runPlayed(sandbox, list, {
    play: expect.unreachable,
    options: { inspector: "never", commit: true },
    onStart: (_, found) => (warnings = found),
  });
  expect([subjects(sandbox), warnings]).toEqual([
    ["Mine", "a", "b"],
    [expect.stringContaining("--commit adds nothing")],
  ]);
  expect(view).toMatchObject({ outcome: "achieved", items: [{}, { commit: sandbox.git("rev-parse", BRANCH) }] });
  expect(sandbox.git("for-each-ref", "--format=%(refname:short)")).toBe("goals/night\nmain");
});

test("from a subfolder, with the repo's line ends and a submodule, only the item's change lands, and none in the submodule", async () => {
  const sandbox = createSandbox({
    ".gitattributes": "*.txt text eol=crlf\n",
    "app/x.txt": "one\r\n",
    "top.txt": "t\r\n",
  });
  const library = createSandbox({ "lib.js": "1" });
  sandbox.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library.dir, "app/lib");
  sandbox.commit("Add the library");
  const play = ({ sh }) => sh("test -f lib/lib.js && test -f ../top.txt && printf 'two\\r\\n' >> x.txt && touch a");
  const view = await runPlayed({ dir: sandbox.path("app"), env: sandbox.env }, itemFor("a"), { play });
  expect(view.outcome, view.items[0].reason).toBe("achieved");
  expect(sandbox.git("diff", "--name-only", "main", BRANCH)).toBe("app/a\napp/x.txt");
  expect(sandbox.git("show", `${BRANCH}:app/x.txt`)).toBe("one\ntwo");

  const [app, list] = [{ dir: sandbox.path("app"), env: sandbox.env }, [itemFor("a"), itemFor("b")]];
  const [, held] = (await runPlayed(app, list, { play: ({ sh }) => sh("touch b && echo 2 > lib/lib.js") })).items;
  await sandbox.run("sh", ["-c", /submodule app\/lib, .* run `(.*?)`/.exec(held.reason)[1]]);
  expect([held.status, sandbox.read("app/lib/lib.js")]).toEqual(["blocked", "2\n"]);
  expect(sandbox.git("diff", "--name-only", BRANCH, held.keptOn)).toBe("app/b");
  retryItem(backlogsOf(sandbox.goalHome, app.dir)[0], "2");
  expect((await runPlayed(app, list)).outcome).toBe("achieved");
});
