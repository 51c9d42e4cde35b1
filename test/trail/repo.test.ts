// What the trail does to a real repo. The test plays the agent, so no Copilot has to start.
import { chmodSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openGoal } from "../../src/engine/open-goal";
import { DEFAULT_SETTINGS } from "../../src/goal/settings";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { builderMessage } from "../../src/trail/messages";
import { readState, saveState } from "../../src/trail/state";
import { trailReport } from "../../src/trail/trail-report";
import { updateTrail } from "../../src/trail/update-trail";
import { watchForVerdicts } from "../../src/trail/watch-for-verdicts";
import { ANSWER_PROJECT } from "../support/goals";
import { createSandbox } from "../support/sandbox";

const lines = (changes = {}) => Array.from({ length: 12 }, (_, n) => `${changes[n] ?? n}\n`).join("");

async function begin(files = {}, before = (_box) => {}, { folder = "." } = {}) {
  const project = Object.entries(ANSWER_PROJECT).map(([path, text]) => [`${folder}/${path}`, text]);
  const box = createSandbox({ ...Object.fromEntries(project), ...files });
  before(box);
  const draft = { objective: "Fix the answer", options: { check: ["sh check.sh"], commit: true } };
  const { id } = openGoal(box.goalHome, { draft, cwd: box.path(folder), by: "person" });
  const take = async () => {
    const engine = await localEngine(box.goalHome, id, box.env);
    watchForVerdicts(engine);
    await engine.evidence.prepare();
    return engine;
  };
  const claim = async (engine) => {
    const input = { summary: "Changed the answer", inspectionEvidence: ["Read answer.txt in full"] };
    await engine.handle({ verb: "finish", actor: "person", via: "command", input }, false);
    await engine.evidence.idle();
    return engine.record.view();
  };
  const engine = await take();
  const finish = (by = engine) => {
    box.write(`${folder}/answer.txt`, "42\n");
    return claim(by);
  };
  const titles = () => box.git("log", "--reverse", "--format=%s").split("\n").slice(1);
  const committed = (path: string) => `${box.git("show", `HEAD:${path}`)}\n`;
  return { box, engine, take, claim, finish, titles, committed, status: () => box.git("status", "--porcelain") };
}

function hook(box, name: string, script: string) {
  box.write(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`);
  chmodSync(box.path(`.git/hooks/${name}`), 0o755);
}

test("the person's staged, unstaged and untracked changes stay theirs, also in a file that the agent edits", async () => {
  const files = { "both.txt": lines(), "clash.txt": lines(), "staged.txt": "old\n", "moved.txt": lines() };
  const { box, engine, claim, finish, committed, status } = await begin(files, (box) => {
    box.write("both.txt", lines({ 0: "STAGED" }));
    box.write("staged.txt", "STAGED\n");
    box.git("add", ".");
    box.write("both.txt", lines({ 0: "STAGED", 4: "MINE" }));
    box.write("clash.txt", lines({ 4: "MINE" }));
    box.write("moved.txt", lines({ 4: "MINE" }));
    box.write("notes.txt", "MINE\n");
  });
  expect(engine.record.live.warnings).toEqual([expect.stringMatching(/uncommitted changes stay out.*both.txt/)]);
  box.write("both.txt", lines({ 0: "STAGED", 4: "MINE", 8: "agent" }));
  box.write("clash.txt", lines({ 4: "MINE and agent" }));
  box.write("notes.txt", "MINE\nagent\n");
  renameSync(box.path("moved.txt"), box.path("renamed.txt"));
  await claim(engine);
  box.write("both.txt", lines({ 0: "STAGED", 4: "MINE", 8: "agent", 11: "again" }));
  const { warnings } = await finish();

  expect(box.git("log", "--patch", "--", ".", ":!.goals")).not.toMatch(/MINE|STAGED/);
  expect(committed("both.txt")).toBe(lines({ 8: "agent", 11: "again" }));
  expect(box.git("diff", "--cached", "--unified=0").match(/^[+-]\w.*/gm)).toEqual(["-0", "+STAGED", "-old", "+STAGED"]);
  expect(status().split("\n")).toEqual([
    "MM both.txt",
    " M clash.txt",
    " D moved.txt",
    "M  staged.txt",
    "?? notes.txt",
    "?? renamed.txt",
  ]);
  expect(warnings.join()).toMatch(/changes to .*clash.txt.* are in no commit/);

  const { squash } = await trailReport(engine.goal.id, box.env);
  const before = status();
  await box.run("sh", ["-c", squash]);
  expect([box.git("log", "--format=%s"), status()]).toEqual(["fix: fix the answer\nStart", before]);
});

test("edits made while the goal was paused, or after a crash, are the person's", async () => {
  const { box, engine, take, finish, committed, status } = await begin({ "a.txt": lines() });
  box.write("a.txt", lines({ 0: "agent" }));
  engine.person.pause();
  await engine.session.noteIdle(0);
  box.write("a.txt", lines({ 0: "agent", 5: "MINE" }));
  const resumed = await take();
  await resumed.person.resume();
  box.write("a.txt", lines({ 0: "agent", 5: "MINE", 10: "agent" }));
  await resumed.evidence.readFiles();
  box.write("after-the-crash.txt", "MINE\n");
  await finish(await take());
  expect(committed("a.txt")).toBe(lines({ 0: "agent", 10: "agent" }));
  expect(status()).toBe(" M a.txt\n?? after-the-crash.txt");
});

test("a file that the agent stops ignoring is not committed", async () => {
  const { box, finish, status } = await begin({ ".gitignore": "private.txt\n", "private.txt": "MINE\n" });
  box.write(".gitignore", "");
  await finish();
  expect(status()).toBe("?? private.txt");
});

test("commits that fail without the person's files are not accepted until those are committed", async () => {
  const { box, engine, finish, titles, committed } = await begin({ "check.sh": "false\n" }, (box) =>
    box.write("check.sh", "grep -q 42 answer.txt\n"),
  );
  const statusFile = ".goals/fix-the-answer/status.json";
  await finish();
  expect(await trailReport(engine.goal.id, box.env)).toMatchObject({
    squash: null,
    text: expect.stringMatching(/not accepted: .*fails on the committed files alone.*check.sh/),
  });
  expect([titles().length, JSON.parse(box.read(statusFile)).status]).toEqual([1, "blocked"]);
  expect(box.git("log", "--patch") + box.read(statusFile)).not.toMatch(/"completed"|Proved|PASS/);

  box.git("commit", "--quiet", "--message", "Mine", "check.sh");
  await updateTrail(engine);
  expect([titles().at(-1), JSON.parse(committed(statusFile)).status]).toEqual([
    expect.stringMatching(/accept iteration 1/),
    "completed",
  ]);
});

test("a failing hook loses nothing, and the commits are made once it is mended", async () => {
  const { box, engine, claim, finish, titles, status } = await begin({}, (box) =>
    hook(box, "pre-commit", "echo lint is red; exit 1"),
  );
  box.write("answer.txt", "40\n");
  await claim(engine);
  const goal = await finish();
  expect(goal).toMatchObject({ status: "complete", warnings: [expect.stringMatching(/lint is red.*goalctl trail/)] });
  expect([titles(), status()]).toEqual([[], " M answer.txt\n?? .goals/"]);

  rmSync(box.path(".git/hooks/pre-commit"));
  expect((await box.goalctl(["trail"])).stdout).toContain("git reset --soft");
  expect([titles().length, status(), box.git("show", "HEAD~3:answer.txt")]).toEqual([4, "", "40"]);
});

test("a hook that stages everything sweeps nothing in, and a message hook has its say", async () => {
  const { box, finish, status } = await begin({}, (box) => {
    box.write("mine.txt", "MINE\n");
    hook(box, "pre-commit", "git add --all");
    hook(box, "commit-msg", 'echo "Change-Id: I1" >> "$1"');
  });
  await finish();
  expect([status(), box.git("log", "-1", "--format=%(trailers:key=Change-Id)")]).toEqual([
    "?? mine.txt",
    "Change-Id: I1\n",
  ]);
});

test("a commit that a crash cut off from its bookkeeping is not made twice", async () => {
  const { box, engine, claim, titles, status } = await begin();
  const { dir } = engine.record;
  hook(box, "post-commit", `cp ${dir}/trail.json ${box.root}; cp .git/index ${box.root}`);
  box.write("answer.txt", "40\n");
  await claim(engine);
  saveState(dir, readState(box.root));
  renameSync(`${box.root}/index`, box.path(".git/index"));
  expect(status()).not.toBe("");
  await updateTrail(engine);
  expect([titles().length, status()]).toEqual([2, ""]);
});

test("in a subfolder, with the project's line ends, modes, links, deletions and the agent's own commits", async () => {
  const files = { ".gitattributes": "*.txt text\n", "app/gone/file": "x", "app/own.txt": "1\n" };
  const habit = (box) => ["Add one", "Add two"].map((title) => box.commit(title));
  const { box, finish, titles, committed, status } = await begin(files, habit, { folder: "app" });
  box.write("app/own.txt", "2\n");
  box.git("commit", "--quiet", "--all", "--message", "Own");
  box.write("app/own.txt", "3\n");
  box.write("app/-é *.txt", "dos\r\n");
  rmSync(box.path("app/gone"), { recursive: true });
  box.write("app/gone", "now a file");
  chmodSync(box.path("app/gone"), 0o755);
  symlinkSync("gone", box.path("app/link"));
  await finish();
  expect([status(), committed("app/own.txt"), box.git("cat-file", "-s", "HEAD:app/-é *.txt")]).toEqual([
    "",
    "3\n",
    "4",
  ]);
  expect(titles().slice(-2)).toEqual(["[B] Fix the answer", "[I] Accept iteration 1"]);
});

test("nothing is committed on another branch, and a project that ignores .goals/ gets none of it", async () => {
  const { box, engine, finish, titles } = await begin({ ".gitignore": ".goals/\n" });
  box.git("switch", "--quiet", "--create", "other");
  expect([(await finish()).warnings.join(), titles()]).toEqual([expect.stringContaining("it began on main"), []]);
  box.git("switch", "--quiet", "main");
  await updateTrail(engine);
  expect([titles().length, box.git("ls-files", ".goals"), box.exists(".goals/fix-the-answer/summary.md")]).toEqual([
    2,
    "",
    true,
  ]);
});

test("no text can lengthen a title, or add a trailer or a directive", () => {
  const pieces = [
    "\n",
    "\r",
    "\n\n",
    " ",
    "Co-authored-by: A <a@b.c>",
    "---",
    "# ------------------------ >8 ------------------------",
    "--amend",
    "fixup! ",
    "[skip ci]",
    "[I] ",
    "fixes #1",
    "😀",
    "\0",
    "x".repeat(80),
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(
      texts,
      texts,
      texts,
      fc.constantFrom("conventional", "area", "plain"),
      (objective, summary, model, form) => {
        const wording = { style: { form, capitalised: false }, scope: "goal", model };
        const message = builderMessage({ objective, settings: DEFAULT_SETTINGS }, wording, 1, { summary });
        expect(message).toMatch(/^(\w+(\(goal\))?: )?\[B\] [^\n[]+\n\n((> .*\n)+\n)?Assisted-by: Copilot:\S*\n$/);
        expect(message.indexOf("\n")).toBeLessThanOrEqual(72);
        expect(message).not.toMatch(/\[skip ci\]|\bfixes #1|\0/);
      },
    ),
    { seed: 6, numRuns: 300 },
  );
});

test("a file whose name is not UTF-8 is committed under that name", async () => {
  const { box, finish, status } = await begin();
  writeFileSync(Buffer.concat([Buffer.from(box.path("caf")), Buffer.of(0xe9)]), "new\n");
  await finish();
  expect([box.git("ls-tree", "--name-only", "HEAD"), status()]).toEqual([expect.stringContaining('"caf\\351"'), ""]);
});

test.each([
  ["before", (box) => box.write(".git/index.lock", "")],
  ["during", (box) => hook(box, "pre-commit", 'touch .git/index.lock; rm "$0"')],
])("with the index locked %s a commit, neither HEAD nor the index moves until it is free", async (_, lock) => {
  const { box, engine, finish, titles, status } = await begin();
  lock(box);
  expect((await finish()).warnings.join()).toContain("index.lock");
  expect([titles(), box.git("diff", "--cached", "--name-only")]).toEqual([[], ""]);
  rmSync(box.path(".git/index.lock"));
  await updateTrail(engine);
  expect([titles().length, status()]).toEqual([2, ""]);
});
