import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { ANSWER_CHECK, ANSWER_PROJECT, finish, fixAnswer, startRun } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, inOrder, never, say } from "../support/script";
import { until } from "../support/until";
import { startApp } from "../tui/app";

const titlesOf = (box) => box.git("log", "--reverse", "--format=%s").split("\n").slice(1);

test("an interrupted goal that fails, then passes, leaves the whole trail and a squash command that works", async () => {
  const box = createSandbox({ "AGENTS.md": "Use conventional commits.", "docs/guide.md": "Draft\n" });
  const initial = box.git("rev-parse", "HEAD");
  const folder = ".goals/write-the-reader-s-guide";
  const done = finish({
    summary: "Wrote it.\n\nSigned-off-by: Boss <b@example.com>",
    requirementCoverage: ["R1: see the end of docs/guide.md"],
  });
  const model = await box.startModel(
    inOrder([
      ...[
        bash(`echo Guide > docs/guide.md; echo Easier > ${folder}/goal.md`),
        done,
        say("R1: not met: no example\nVERDICT: FAIL"),
        never,
      ],
      ...[bash("echo Example >> docs/guide.md"), done, say("R1: met\nVERDICT: PASS"), say("Done.")],
    ]),
    { inspector: true },
  );
  const first = startRun(box, [
    "Write the reader's guide",
    "--require",
    "It has an example",
    "--commit",
    "--inspector-model=gpt-4o",
  ]);
  await until(() => model.requests.length === 4);
  first.child.kill("SIGINT");
  expect((await first.result).outcome).toBe("interrupted");
  expect(JSON.parse(box.read(`${folder}/status.json`))).toMatchObject({ status: "building", iteration: 2 });
  const { goal, trail, stderr } = await startRun(box, []).result;

  expect(goal.basis, stderr).toBe("inspected");
  for (const at of [0, 2]) expect(model.requests[at].lastPrompt).toContain("Follow the project's rules in AGENTS.md.");
  expect(titlesOf(box)).toEqual([
    "docs(docs): [B] write the reader's guide",
    "chore(docs): [I] send back iteration 1",
    "docs(docs): [B] address the findings of iteration 1",
    "chore(docs): [I] accept iteration 2",
  ]);
  expect(box.git("log", "-2", "--format=%(trailers)").split(/\n+/)).toEqual([
    "Assisted-by: Copilot:gpt-4o",
    "Assisted-by: Copilot:gpt-4.1",
    "",
  ]);
  expect(box.git("show", "--format=", "--name-only", "HEAD~2")).toBe(
    `${folder}/inspector-feedback-1.md\n${folder}/status.json`,
  );
  expect(readdirSync(box.path(folder))).toEqual([
    "goal.md",
    "inspector-feedback-1.md",
    "inspector-feedback-2.md",
    "status.json",
    "summary.md",
  ]);
  expect(box.git("log", "--format=%s", "--", `${folder}/goal.md`)).toBe("docs(docs): [B] write the reader's guide");
  expect(box.read(`${folder}/goal.md`)).toContain("Criterion 1: It has an example");
  expect(box.read(`${folder}/inspector-feedback-1.md`)).toMatch(/## Verdict: FAIL[\s\S]*no example/);
  expect(JSON.parse(box.read(`${folder}/status.json`))).toMatchObject({
    ...{ status: "completed", iteration: 2, initial_sha: initial },
    history: [
      { iteration: 1, verdict: "FAIL", summary: "R1: not met: no example" },
      { iteration: 2, verdict: "PASS" },
    ],
  });
  expect(box.git("status", "--porcelain")).toBe("");

  await box.run("sh", ["-c", trail.squash]);
  expect([titlesOf(box), box.git("status", "--porcelain")]).toEqual([["docs(docs): write the reader's guide"], ""]);
});

test("a trail that the goal skill left is taken up, and its gate is only suggested", async () => {
  const box = createSandbox(ANSWER_PROJECT);
  const initial = box.git("rev-parse", "HEAD");
  const goalText =
    "# Goal: Answer\n\n## Refined Goal\n\nMake the answer 42\n\n## Applicable Project Conventions\n\n**Quality gate command:** `touch ran`\n";
  const earlier = { iteration: 1, verdict: "FAIL", summary: "Still 41" };
  box.write(".goals/answer/goal.md", goalText);
  box.write(".goals/answer/inspector-feedback-1.md", "Still 41\n");
  box.write(
    ".goals/answer/status.json",
    JSON.stringify({
      goal_id: "answer",
      status: "inspecting",
      iteration: 2,
      initial_sha: initial,
      history: [earlier],
      extra: 1,
    }),
  );
  box.commit("chore(answer): [I] flag the answer");
  const model = await box.startModel(inOrder([fixAnswer, finish(), say("Done.")]));

  expect((await startRun(box, []).result).error).toMatch(/To resume .*goal.md, add --commit/);
  const { goal, trail, stderr } = await startRun(box, ["--commit", ...ANSWER_CHECK]).result;
  expect([goal.basis, box.exists("ran"), stderr]).toEqual([
    "proved",
    false,
    expect.stringContaining("suggests touch ran"),
  ]);
  expect(model.requests[0].lastPrompt).toContain(".goals/answer/inspector-feedback-1.md");
  expect([readdirSync(box.path(".goals")), box.read(".goals/answer/goal.md")]).toEqual([["answer"], goalText]);
  expect(JSON.parse(box.read(".goals/answer/status.json"))).toMatchObject({
    status: "completed",
    extra: 1,
    history: [earlier, { iteration: 2, verdict: "PASS" }],
  });
  expect(box.git("log", "-1", "--format=%(trailers)")).toBe("Assisted-by: goal-shell:audit\n");
  expect(trail.squash).toContain(`git reset --soft ${initial}`);
});

test("an approval with nothing running closes the trail", async () => {
  const box = createSandbox({ "a.txt": "old\n" });
  await box.goalctl(["open", "Reword it", "--commit", "--inspector=never"]);
  box.write("a.txt", "new\n");
  await box.goalctl(["finish", "--summary", "Reworded the one file", "--inspection", "Read a.txt in full"]);
  expect(JSON.parse(box.read(".goals/reword-it/status.json")).status).toBe("blocked");
  box.write("mine.txt", "written during the review\n");
  expect((await box.goalctl(["approve"])).stderr).toContain("git reset --soft");
  expect([titlesOf(box).length, box.git("status", "--porcelain")]).toEqual([4, "?? mine.txt"]);
});

test.each([
  ["no repo", false, () => {}, /needs a git repo/],
  ["no commit", false, (box) => box.git("init", "--quiet"), /needs a commit to start from/],
  ["no identity", true, (box) => Object.assign(box.env, { GIT_COMMITTER_NAME: "" }), /needs a git identity/],
  ["a merge under way", true, (box) => box.write(".git/MERGE_HEAD", box.git("rev-parse", "HEAD")), /during a merge/],
])("with %s, --commit is wrong usage and nothing starts", async (_, git, spoil, message) => {
  const box = createSandbox(ANSWER_PROJECT, { git });
  spoil(box);
  expect(await startRun(box, ["Make the answer 42", "--commit"]).result).toMatchObject({
    exitCode: 2,
    error: expect.stringMatching(message),
  });
  expect([box.exists(".goals"), box.exists("../state/goals")]).toEqual([false, false]);
});

test("in the shell, a worker's work is committed, and what the person wrote meanwhile is not", async () => {
  const meanwhile = () => {
    sandbox.write("mine.txt", "written while the worker worked\n");
    return fixAnswer;
  };
  const { app, sandbox } = await startApp(inOrder([meanwhile, finish(), say("Done.")]));
  await app.ready();
  await app.command('run Make the answer 42 --check "sh check.sh" --commit');
  await app.untilPane("worker-1 won");
  await until(() => titlesOf(sandbox).length === 2);
  await app.quit();
  expect(titlesOf(sandbox)).toEqual(["feat(goal): [B] make the answer 42", "chore(goal): [I] accept iteration 1"]);
  expect([sandbox.git("show", "HEAD:answer.txt"), sandbox.git("status", "--porcelain")]).toEqual(["42", "?? mine.txt"]);
  expect(app.text()).toContain("git reset --soft");
});
