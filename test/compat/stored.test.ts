// What each release stored, as test/compat/stories.ts made it, under today's build.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { backlogId } from "../../src/backlog/paths";
import { loadLayout } from "../../src/config/preferences";
import { answerHook } from "../../src/integrations/plain/answer";
import { readCursor } from "../../src/integrations/plain/cursor";
import { GOAL_JOURNAL } from "../../src/store/journal";
import { CLAIM, commandFor } from "../cli/harness";
import { finish, fixAnswer, startRun } from "../support/goals";
import { inOrder, say } from "../support/script";
import { making, RUN_NIGHT } from "./half-a-night";
import { unpack } from "./stored-state";
import { STORIES } from "./stories";

const RELEASES = new URL("fixtures/stored/", import.meta.url);
/** Sentences may be reworded, and an open goal's time runs on. */
// What a goal waits for depends on the time at which it is read.
const FREE_TO_CHANGE = ["waiting", "longWait", "text", "reason", "detail", "markdown", "activeMs"];
const withoutWording = (answer) =>
  JSON.parse(JSON.stringify(answer, (key, value) => (FREE_TO_CHANGE.includes(key) ? undefined : value)));

test("a folder's backlog is looked for where 0.2.0 stored it", () => {
  expect(backlogId("/home/me/project", "goals/night")).toBe("night-fd659d3a");
});

describe.each(readdirSync(RELEASES))("what %s stored", (release) => {
  function stored(story: string) {
    const { sandbox, files, answers } = unpack(new URL(`${release}/${story}.json`, RELEASES));
    const person = commandFor(sandbox, { GOAL_SHELL_COPILOT: join(sandbox.root, "no-copilot") });
    const { goal } = answers.status;
    return { sandbox, files, answers, person, goal, dir: join(sandbox.goalHome, "goals", goal.id) };
  }

  test.each(Object.keys(STORIES))(
    "the %s goal reads as it did, and reading leaves its journal alone",
    async (story) => {
      const { answers, person, dir } = stored(story);
      const journal = readFileSync(join(dir, "journal.jsonl"), "utf8");
      for (const [line, answer] of Object.entries(answers)) {
        const [verb, ...flags] = line.split(" ");
        const now = await person.json(verb, ...flags);
        expect(now, line).toMatchObject({ exitCode: 0, stderr: "" });
        expect(now, line).toMatchObject(withoutWording(answer));
      }
      expect(readFileSync(join(dir, "journal.jsonl"), "utf8")).toBe(journal);
    },
  );

  test.each(["killed", "paused", "plain"])("the %s goal is proved against its old baseline", async (story) => {
    const { sandbox, person, goal, dir } = stored(story);
    await person("set", "max-passes", "10");
    await person("resume");
    sandbox.write("answer.txt", "42\n");
    const done = goal.remaining.flatMap((task) => ["--done", task]);
    expect(await person.json("finish", ...CLAIM, ...done)).toMatchObject({
      exitCode: 0,
      goal: { id: goal.id, status: "complete", basis: "proved", baseline: goal.baseline, credits: goal.credits },
    });
    expect((await person("verify")).exitCode).toBe(0);
    expect((await person("diff", "--patch")).stdout).toContain("-41\n+42");
    expect(readFileSync(join(dir, "journal.jsonl"), "utf8")).toMatch(`{"goalShellJournal":${GOAL_JOURNAL.format}}\n`);
    expect(readdirSync(dir).filter((name) => /^(?:journal\.held|torn|tampered)/.test(name))).toEqual([]);
  });

  test("Copilot finishes the goal whose owner was killed, with all that it had done and spent", async () => {
    const { sandbox, goal } = stored("killed");
    const { requests } = await sandbox.startModel(inOrder([fixAnswer, finish({ doneSoFar: ["T1"] }), say("Done.")]));
    const result = await startRun(sandbox, []).result;
    expect(result, result.stderr).toMatchObject({ exitCode: 0, goal: { id: goal.id, basis: "proved", credits: 2 } });
    expect(result.goal.doneSoFar).toContain("Read the check");
    expect(requests[0].lastPrompt).toContain("Change the answer");
  });

  const backlog = new URL(`${release}/backlog.json`, RELEASES);
  test.runIf(existsSync(backlog))("the backlog that was stopped half way reads as it did, and goes on", async () => {
    const { sandbox, answers } = unpack(backlog);
    const { items } = answers.status.backlog;
    expect(await commandFor(sandbox).json("backlog", "status")).toMatchObject({
      stderr: "",
      backlog: { credits: 4, items: withoutWording(items) },
    });
    const { requests } = await sandbox.startModel(inOrder([...making("b"), ...making("c")]));
    const { stdout, stderr } = await sandbox.goalctl(RUN_NIGHT);
    const [a, b] = items;
    expect(JSON.parse(String(stdout)), String(stderr)).toMatchObject({
      outcome: "achieved",
      backlog: {
        credits: 10,
        items: [{ commit: a.commit }, { goalId: b.goalId, basis: "proved" }, { basis: "proved" }],
      },
    });
    expect(requests).toHaveLength(6);
    expect(sandbox.git("diff", "--name-only", "main", "goals/night").split("\n")).toEqual(["a", "b", "c", "half"]);
  });

  test("the goal in review can be approved", async () => {
    const { person } = stored("review");
    expect((await person.json("approve")).goal).toMatchObject({ status: "complete", basis: "approved" });
  });

  test("the proof still holds, the config still applies, and the project is still trusted", async () => {
    const { person } = stored("proved");
    expect(await person.json("verify")).toMatchObject({ exitCode: 0, basis: "proved", changed: [] });
    const { goal, stderr } = await person.json("open", "Keep the answer");
    expect(goal.settings, stderr).toMatchObject({ maxPasses: 7, guard: ["test -s answer.txt"] });
  });

  test("the panes stay hidden", async () => {
    expect(await loadLayout(stored("paused").sandbox.env)).toMatchObject({ hidden: true });
  });

  test("plain Copilot's session goes on where it was", async () => {
    const { sandbox, person, goal, dir } = stored("plain");
    const { sessionId, cwd } = goal;
    const { offset, since } = JSON.parse(readFileSync(join(dir, "session.json"), "utf8"));
    expect(readCursor(dir, sessionId)).toMatchObject({ offset, since });
    await person("set", "max-passes", "10");
    await person("resume");
    const hook = (event: string, fields = {}) =>
      answerHook(JSON.stringify({ sessionId, cwd, ...fields }), { event, env: sandbox.env });
    await hook("userPromptSubmitted", { prompt: "Continue the active goal" });
    expect(await hook("agentStop")).toMatch(/"decision":"block".*expected 42, got 41/);
  });

  test("its hooks are called outdated until they are installed again, and are then taken out whole", async () => {
    const { sandbox, person, files } = stored("plain");
    const { journalFormat = 1 } = JSON.parse(String(files["copilot/goal-shell/install.json"]));
    const { stderr } = await person("set", "max-passes", "10");
    expect(stderr.includes("Run `goalctl install --target cli`")).toBe(journalFormat < GOAL_JOURNAL.format);

    const installed = JSON.parse(String((await sandbox.goalctl(["install", "--json"])).stdout));
    expect(installed).toMatchObject({ ok: true, targets: ["cli", "mcp", "vscode-chat"], warnings: [] });
    expect(installed.changes.filter(({ backup }) => backup !== undefined)).toEqual([]);
    expect(await person("resume")).toMatchObject({ exitCode: 0, stderr: "" });
    const launcher = join(sandbox.copilotHome, "goal-shell/goalctl.mjs");
    expect((await sandbox.run(process.execPath, [launcher, "status"])).stdout).toContain("Make the answer 42");

    expect(await person.json("uninstall")).toMatchObject({ ok: true, warnings: [] });
    const ours = Object.keys(files).filter((name) => name.startsWith("copilot/"));
    expect(ours.filter((name) => existsSync(join(sandbox.root, name)))).toEqual([]);
  });
});
