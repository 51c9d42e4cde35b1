import { expect, test } from "vitest";
import { pruneBacklogs } from "../../src/backlog/prune";
import { createSandbox } from "../support/sandbox";
import { BRANCH, itemFor, runPlayed } from "./played-items";

test("an edit lands in a folder of which the person's checkout has only ignored leftovers, and those do not", async () => {
  const sandbox = createSandbox({ ".gitignore": "*.cache\n" });
  await runPlayed(sandbox, [itemFor("a")], { play: ({ sh }) => sh("touch a; mkdir billing; echo 1 > billing/vat") });
  sandbox.write("billing/vat.cache", "mine");
  const play = ({ sh }) => sh("touch b billing/new; echo 2 > billing/vat");
  expect(await runPlayed(sandbox, [itemFor("a"), itemFor("b")], { play })).toMatchObject({ outcome: "achieved" });
  expect(sandbox.git("show", `${BRANCH}:billing/vat`)).toBe("2");
  expect(sandbox.git("ls-tree", "--name-only", `${BRANCH}:billing`)).toBe("new\nvat");
});

test("newer work gets a side branch of its own while the person is on the first", async () => {
  const sandbox = createSandbox();
  const stallAfter =
    (text) =>
    ({ sh, stop }) => {
      sh(`echo ${text} > draft`);
      stop("interrupted");
    };
  const sideBranches = () => sandbox.git("branch", "--format=%(refname:short)", "--list", "*-kept/*").split("\n");
  await runPlayed(sandbox, [itemFor("a")], { play: stallAfter("first") });
  sandbox.git("worktree", "add", "--quiet", `${sandbox.root}/looking`, sideBranches()[0]);
  await runPlayed(sandbox, [itemFor("a")], { play: stallAfter("second") });
  expect(sideBranches().map((name) => sandbox.git("show", `${name}:draft`))).toEqual(["first", "second"]);
});

test("items that wait for a branch outlive its deletion, and are not pruned", async () => {
  const sandbox = createSandbox();
  const play = ({ sh }) => {
    sh("touch a");
    sandbox.git("switch", "--quiet", BRANCH);
  };
  await runPlayed(sandbox, [itemFor("a")], { play });
  sandbox.git("switch", "--quiet", "main");
  sandbox.git("branch", "--delete", BRANCH);
  const pruning = { olderThanMs: 0, dryRun: false, env: sandbox.env, onUnreadable: expect.unreachable };
  expect(await pruneBacklogs(sandbox.goalHome, pruning)).toEqual([]);
  expect(await runPlayed(sandbox, [itemFor("a")], { play: expect.unreachable })).toMatchObject({ outcome: "achieved" });
  expect(sandbox.git("ls-tree", "--name-only", BRANCH)).toBe("a");
});

test("work does not land where a hidden check cannot run", async () => {
  const sandbox = createSandbox();
  const play = ({ sh }) => sh("touch a; printf '#!/bin/sh\\n' > ../helper; chmod +x ../helper");
  const options = { inspector: "never", hiddenCheck: ["test ! -f a || ../helper"] };
  const { items } = await runPlayed(sandbox, [itemFor("a")], { play, options });
  expect(items[0]).toMatchObject({ commit: null, reason: expect.stringContaining("a hidden check cannot run") });
});
