import { expect, test, vi } from "vitest";
import { renderReport } from "../../src/backlog/report";
import { commandFor } from "../cli/harness";
import { setUp } from "../panes/harness";
import { createSandbox, GOALCTL } from "../support/sandbox";
import { App } from "../tui/app";
import { BRANCH, itemFor, runPlayed } from "./played-items";

/** `a` and `d` land, `b` has no check and so waits in review, and `c` is blocked. */
async function night() {
  const sandbox = createSandbox({ start: "" });
  const list = [itemFor("a"), "- [ ] b", itemFor("c"), itemFor("d")];
  const play = ({ title, sh, stop, spend }) => {
    spend(2);
    if (title === "c") return stop("agent-blocked", "Which currency?");
    sh(`echo made-${title} > ${title}`);
    return { summary: `Made ${title} for @someone. Fixes #12` };
  };
  return { sandbox, view: await runPlayed(sandbox, list, { play }) };
}

async function decidesOnBoard(view) {
  const reject = vi.fn().mockRejectedValueOnce(new Error("Not just now.")).mockResolvedValue("Sent.");
  const source = {
    ...{ view, reject, trouble: null, progress: null, warnings: [], detail: () => new Promise(() => {}) },
    merge: async () => ({ agentCanHelp: true, text: "It conflicts in a.\n`goalctl backlog merge --to-agent`" }),
    handOverMerge: async () => "The merge is item +1.",
    openPullRequest: async () => "Opened it.",
  };
  const { panes, press, type, text } = setUp();
  panes.setBoard(source);
  void panes.openBoard();
  await press("n");
  type("Shorter");
  await press("enter");
  expect(text()).toMatch(/Shorter.*Not just now/s);
  await press("enter");
  expect([reject.mock.lastCall, text()]).toEqual([["2", "Shorter"], expect.stringContaining("ITEM 3")]);
  await press("f", "enter");
  expect(text()).toMatch(/It conflicts in a.*Have the agent mend that/s);
  await press("enter");
  expect(text()).toContain("The merge is item +1.");
  await press("f", "3", "enter");
  expect(text()).toContain("Opened it.");
}

test("on the review screen each item is decided with one key, and what landed is merged at the end", async () => {
  const { sandbox } = await night();
  const app = new App(sandbox, ["backlog", "review"], { script: GOALCTL, cols: 100 });
  await app.until(/2 b +review[\s\S]*3 c +blocked[\s\S]*1 a +landed[\s\S]*Made b for[\s\S]*added +b[\s\S]*made-b/);
  app.press("y");
  await app.until(/ITEM 3[\s\S]*Which currency[\s\S]*Item 2 landed[\s\S]*A answer/);
  app.press("A");
  app.type("Euros");
  app.press("enter");
  await app.until(/ITEM 1[\s\S]*made-a/);
  app.press("y");
  await app.until("ITEM 4");
  app.press("D");
  await app.until("Drop item 4?");
  app.press("enter");
  await app.until(/What next\?[\s\S]*Go on with item 3[\s\S]*Merge 2 items[\s\S]*pull request/);
  app.press("2", "enter");
  expect(await app.exited).toBe(0);
  expect(app.text()).toContain("Merged 2 items into main");
  expect(app.modes).toEqual(app.untouchedModes);
  expect(sandbox.git("ls-files")).toBe("a\nb\nstart");
});

test("with no terminal the review is text; the board asks for its other decisions; and the report is for a reader who has only the branch", async () => {
  const { sandbox, view } = await night();
  const { stdout } = await commandFor(sandbox, {})("backlog", "review");
  expect(stdout.match(/^Item \d/gm)).toEqual(["Item 2", "Item 3", "Item 1", "Item 4"]);
  expect(stdout).toMatch(/Made a for @someone.*`test -f a` failed before.*\+made-a.*goalctl backlog merge/s);

  await decidesOnBoard(view);

  const lines = { changed: 5, run: 2, unrun: [{ file: "a", from: 3, to: 5 }], survivors: [] };
  Object.assign(view.items[0], { lines, caveats: ["The agent changed a test: it pinned the bug."] });
  Object.assign(view, { objective: "Make them all", verdict: "fail", audit: { text: "Not met.", findings: "No c." } });
  const report = renderReport(view);
  expect(report).toMatch(/^\*\*Not met\.\*\*\n\n> No c\./);
  expect(report).toMatch(
    /Look at these first.*`a:3-5`: never ran.*pinned the bug.*### Item 1: a\n\nMade a for `@someone`\. Fixes `#12`.*\*\*proved\*\*.*Files: `a`.*Not included.*Item 3: c.*Which currency/s,
  );
  for (const local of ["goalctl", sandbox.dir, sandbox.goalHome, `${BRANCH}-kept`]) expect(report).not.toContain(local);
});
