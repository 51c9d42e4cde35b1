import { execFileSync } from "node:child_process";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createCopilot } from "../../src/agent/copilot/copilot";
import { backlogsOf } from "../../src/backlog/journal";
import { BoardActions } from "../../src/tui/backlog/board-actions";
import { commandFor } from "../cli/harness";
import { createSandbox } from "../support/sandbox";
import { until } from "../support/until";
import { BRANCH, itemFor, runPlayed, sideBySide } from "./played-items";

test("work that needs an ignored file does not land, even when approved, and the file is not lost", async () => {
  const sandbox = createSandbox({ ".gitignore": "lib/\n" });
  const [goalctl, list] = [commandFor(sandbox, {}), "- [ ] vat\n  - check: `cat lib/vat.js`"];
  const rule = "lib/vat.js (ignored by `lib/` in .gitignore)";
  const first = await runPlayed(sandbox, list, { play: ({ sh }) => sh("mkdir lib; echo 20 > lib/vat.js; touch a") });
  expect(first.items[0]).toMatchObject({ commit: null, reason: expect.stringContaining(rule) });
  expect((await goalctl("backlog", "approve", "1")).stdout).toMatch(/has not landed.*`cat lib\/vat.js` fails.*`lib\/`/);

  const play = ({ goal, sh }) => {
    expect(goal.prompting.feedback).toContain(rule);
    sh("rm .gitignore");
  };
  const second = await runPlayed(sandbox, list, { play });
  expect(second.items[0]).toMatchObject({ status: "complete" });
  expect(sandbox.git("show", `${BRANCH}:lib/vat.js`)).toBe("20");
});

test("what no check needs but no commit holds is named and kept, and the person's own files are not stored", async () => {
  const sandbox = createSandbox({ ".gitignore": ".env\n*.sql\n", ".env": "KEY=1\n", "app/x": "", "top.txt": "" });
  sandbox.write("app/.env", "KEY=2\n");
  const app = { dir: sandbox.path("app"), env: sandbox.env };
  await runPlayed(app, itemFor("a"), { play: ({ sh }) => sh("touch a; echo 1 | tee -a .env seed.sql ../top.txt") });
  const { caveats } = await commandFor(sandbox, {}).json("backlog", "show", "1", "--cwd", app.dir);
  expect(caveats[0]).toMatch(/the new seed.sql .*; a change to your own \.env .*; a change to top.txt, outside app/);
  const [, folder] = /kept in (.*)\.$/.exec(caveats.at(-1));
  expect(execFileSync("find", [".", "-type", "f"], { cwd: folder, encoding: "utf8" }).split("\n").sort()).toEqual([
    "",
    "./app/seed.sql",
    "./top.txt",
  ]);
});

test("the markers of a conflict that the agent only claims over never land, even when approved", async () => {
  const sandbox = createSandbox({ "CHANGELOG.md": "# Changes\n" });
  const play = sideBySide(sandbox, { a: "touch a; echo a >> CHANGELOG.md", b: "touch b; echo b >> CHANGELOG.md" });
  const view = await runPlayed(sandbox, [itemFor("a"), itemFor("b")], { jobs: 2, play });
  expect(view.items[1].reason).toContain("conflict markers are left in CHANGELOG.md");
  const approved = await commandFor(sandbox, {})("approve", "2");
  expect(approved.stdout).toContain("Item 2 has not landed. The work has conflict markers left in CHANGELOG.md.");
  expect(sandbox.git("show", `${BRANCH}:CHANGELOG.md`)).toBe("# Changes\na");
});

test("merged work is audited whole: a check that another item has turned green proves nothing", async () => {
  const sandbox = createSandbox();
  const told = [];
  const play = sideBySide(sandbox, { a: "touch a", b: "touch a b" }, ({ goal }) => told.push(goal.prompting.feedback));
  const view = await runPlayed(sandbox, [itemFor("a"), "- [ ] b\n  - check: `test -f a`"], { jobs: 2, play });
  expect(told).toEqual([expect.stringMatching(/not once it is merged.*already passed before the work/)]);
  expect(view.items[1]).toMatchObject({ status: "review", commit: null });
});

test("merging uses the repo's own line ends, filters and merge drivers, and follows a rename", async () => {
  const attributes = "secret.txt filter=rot13\nlog.txt merge=union\n";
  const sandbox = createSandbox({ ".gitattributes": attributes, "log.txt": "0\n", "old.txt": "1\n2\n3\n4\n5\n" });
  for (const way of ["clean", "smudge"]) sandbox.git("config", `filter.rot13.${way}`, "tr a-z n-za-m");
  sandbox.git("config", "core.autocrlf", "true");
  const play = sideBySide(sandbox, {
    a: "touch a; mv old.txt new.txt; printf 'a\\r\\n' >> log.txt",
    b: "touch b; printf 'b\\r\\n' | tee -a old.txt log.txt > secret.txt",
  });
  const view = await runPlayed(sandbox, [itemFor("a"), "- [ ] b\n  - check: `grep b secret.txt`"], { jobs: 2, play });
  expect(view.items[1].proof.at(-1), view.items[1].reason).toMatch(/^On the merged files: Proved/);
  const files = ["log.txt", "new.txt", "secret.txt"].map((name) => sandbox.git("show", `${BRANCH}:${name}`));
  expect(files).toEqual(["0\na\nb", "1\n2\n3\n4\n5\nb", "o"]);
});

test("an item's commit has the project's style and signature, and the words in it are inert", async () => {
  const sandbox = createSandbox({ "commitlint.config.js": "" });
  const signer = join(sandbox.root, "sign");
  sandbox.git("config", "commit.gpgsign", "true");
  sandbox.git("config", "gpg.program", signer);
  const list = "- [ ] Add VAT, which closes #7\n  - check: `test -f a`";
  await expect(runPlayed(sandbox, list, { play: expect.unreachable })).rejects.toThrow("must be signed");

  const armour = "-----BEGIN PGP SIGNATURE-----\\n\\nok\\n-----END PGP SIGNATURE-----\\n";
  writeFileSync(signer, `#!/bin/sh\ncat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '${armour}'\n`);
  chmodSync(signer, 0o755);
  const summary = "Added it. Fixes #12, resolves GH-3 [skip ci]\nCo-authored-by: X <x@example.com>";
  await runPlayed(sandbox, list, { play: ({ sh }) => sh("touch a") ?? { summary } });
  const commit = sandbox.git("cat-file", "commit", BRANCH);
  expect(commit).toMatch(/^gpgsig -----BEGIN.*^feat: add VAT, which closes issue #7$/ms);
  expect(commit).toContain("> Added it. Fixes issue #12, resolves issue GH-3 (skip ci)");
  expect(sandbox.git("log", "-1", "--format=%(trailers:keyonly)", BRANCH)).toBe(
    "Basis\nBacklog-Item\nGoal-Id\nAssisted-by\n",
  );
});

/** What the shell's board says once it has noticed a change. */
async function boardText({ goalHome, dir, env }) {
  class Board extends BoardActions {
    show() {}
  }
  const board = new Board(backlogsOf(goalHome, dir)[0], createCopilot(env, []));
  const { reason } = board.view;
  board.refresh();
  await until(() => board.view.reason !== reason);
  return { stdout: board.view.reason };
}

test("what the person does to the branch with git is noticed: a reset, its undoing, an amendment, a revert and a squash", async () => {
  const sandbox = createSandbox();
  const goalctl = commandFor(sandbox, {});
  const list = [itemFor("a"), itemFor("b")];
  const tip = (await runPlayed(sandbox, list)).items[1].commit;
  const status = async () => (await goalctl.json("backlog", "status")).backlog;
  const states = async () => (await status()).items.map((item) => item.status).join(" ");

  sandbox.git("branch", "-f", BRANCH, `${tip}^`);
  // Each reader is the first to find the commit gone.
  for (const read of [
    () => sandbox.goalctl(["status"]),
    () => goalctl("list"),
    () => goalctl("wait"),
    () => boardText(sandbox),
  ]) {
    expect((await read()).stdout).toContain("1 of 2 items landed");
    sandbox.git("branch", "-f", BRANCH, tip);
    expect(await states()).toBe("complete complete");
    sandbox.git("branch", "-f", BRANCH, `${tip}^`);
  }
  expect((await goalctl("backlog", "status")).stdout).toContain("2: It had landed, but its commit");
  const { reason, items } = await status();
  expect([reason, items[1].reason]).toEqual([
    expect.stringContaining("1 of 2"),
    expect.stringContaining("is no longer on goals/night"),
  ]);
  expect(sandbox.git("rev-parse", items[1].keptOn)).toBe(tip);
  await runPlayed(sandbox, list, { play: expect.unreachable });
  sandbox.git("branch", "-f", BRANCH, tip);
  expect(await states()).toBe("complete complete");

  sandbox.git("switch", "--quiet", BRANCH);
  sandbox.git("commit", "--quiet", "--amend", "--no-edit", "--date=2001-01-01T00:00:00");
  expect((await status()).items[1].commit).toBe(sandbox.git("rev-parse", BRANCH));
  sandbox.git("reset", "--soft", "main");
  sandbox.git("commit", "--quiet", "-m", "Both");
  expect(await states()).toBe("complete complete");
  sandbox.git("reset", "--hard", tip);
  sandbox.git("revert", "--no-edit", `${tip}^`);
  expect(await states()).toBe("skipped complete");
});
