import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { createCopilot } from "../../src/agent/copilot/copilot";
import { backlogsOf } from "../../src/backlog/journal";
import { parseList } from "../../src/backlog/lists/read-list";
import { renderPlan } from "../../src/backlog/plan/plan-file";
import { makePlan } from "../../src/backlog/plan/planner";
import { readPlan } from "../../src/backlog/plan/read-plan";
import { skipItem } from "../../src/backlog/requests";
import { SideConversation } from "../../src/runner/side-conversation";
import { Repo } from "../../src/workspace/repo";
import { createSandbox } from "../support/sandbox";
import { bash, failWith, goalTool, inOrder, say, view } from "../support/script";
import { BRANCH, itemFor, runPlayed } from "./played-items";

/** An agent whose side conversations cost a credit a reply, and get what `answer` makes of the prompt. */
function answering({ env }, answer) {
  const prompts: string[] = [];
  const ask = async ({ prompt, onActivity }) => {
    prompts.push(prompt("/copy"));
    onActivity({ kind: "usage", id: String(prompts.length), credits: 1, tokens: 1 }, String);
    const reply = answer(prompts.at(-1));
    return typeof reply === "string" ? { reply, failure: null } : { failure: reply };
  };
  const agentWith = (own) => ({
    ...createCopilot(own),
    ask,
    requireInstalled() {},
    forCopy: (_, moved) => agentWith(moved),
  });
  return { prompts, agent: agentWith(env) };
}

const isWhole = (prompt) => prompt.includes("Others carried out a plan");

describe("the planner's reply", () => {
  test.each([
    ["Which format do you mean?\n- CSV\n- TSV", "no list of items"],
    ["- [x] Done already", "no list of items"],
    ["- [ ] A\n  - after: 2\n- [ ] B\n  - after: 1", "in a circle"],
    ["- [ ] A\n  - after: 7", 'needs "7"'],
    ["- [ ] A\n  - covers: R1\n  - R20 is a resistor", "no item takes on R2 (Has docs)"],
    ["- [ ] Tiny\n".repeat(30), "it has 30 items"],
  ])("%j goes back", (reply, fault) => {
    expect(readPlan(reply, ["Quotes commas", "Has docs"]).fault).toContain(fault);
  });

  test("becomes a file that reads back as the same list, whatever the objective holds", () => {
    const objective = 'Export: "CSV"\n---\n- [ ] not an item\n```\n$(touch x)';
    const requirements = ["Quotes commas", "Has docs"];
    const reply = [
      "Here is the plan.\n```markdown",
      "- [ ] Write CSV\n  - It has a header\n  - covers: R1\n  - check: `` test `ls` ``",
      "- [ ] Add the flag (R2)\n  - after: 1",
      "**Assumptions:**\n- Commas, not tabs\n```",
    ].join("\n");
    const list = parseList(renderPlan({ objective, requirements, ...readPlan(reply, requirements) }), "plan.md");
    expect(list.items).toMatchObject([
      { title: "Write CSV", requirements: ["It has a header", "Quotes commas"], checks: ["test `ls`"] },
      { title: "Add the flag", requirements: ["Has docs"], after: ["1"] },
    ]);
    expect(list.brief).toEqual({ objective, requirements, notes: "## Assumptions\n- Commas, not tabs" });
    expect(list.warnings).toEqual([]);
  });

  test("is asked for three times at most, and not again at the credit limit", async () => {
    const sandbox = createSandbox({ a: "" });
    const { agent, prompts } = answering(sandbox, () => "No.");
    const repo = await Repo.open(sandbox.dir, sandbox.env);
    const planning = {
      root: sandbox.dir,
      repo,
      agent,
      options: {},
      signal: new AbortController().signal,
      onProgress() {},
    };
    const request = { objective: "Export", requirements: [] };
    await expect(makePlan(request, planning)).rejects.toMatchObject({ outcome: "error" });
    expect(prompts.map((text) => text.includes("no list of items"))).toEqual([false, true, true]);
    await expect(makePlan(request, { ...planning, totalCredits: 1 })).rejects.toMatchObject({ outcome: "exhausted" });
    expect(prompts).toHaveLength(4);
  });

  test("that is slow gets only what is left of the time limit", async () => {
    const sandbox = createSandbox({ a: "" });
    const timeouts = [];
    const ask = async ({ timeout }) => {
      const isFirst = timeouts.push(timeout.ms) === 1;
      await delay(isFirst ? 200 : timeout.ms);
      return isFirst ? { reply: "No.", failure: null } : { gaveUp: timeout.reason, failure: null };
    };
    const planning = {
      ...{ root: sandbox.dir, repo: await Repo.open(sandbox.dir, sandbox.env), options: { maxTime: 1000 } },
      ...{ agent: { ...answering(sandbox).agent, ask }, signal: new AbortController().signal, onProgress() {} },
    };
    await expect(makePlan({ objective: "Export", requirements: [] }, planning)).rejects.toMatchObject({
      outcome: "exhausted",
      message: "There is no plan. Limit reached: 1s of running time.",
    });
    expect(Math.max(...timeouts.slice(1))).toBeLessThan(1000);
  });
});

test("a side conversation waits out an outage, backing off, for as long as its patience lasts", async () => {
  const replies = [1, 2, "Here.", 1, 2, 3, 4].map((each) =>
    each === "Here." ? each : { cause: "outage", message: "503" },
  );
  const { agent } = answering({ env: {} }, () => replies.shift());
  const waits = [];
  const after = (ms, then) => {
    waits.push(ms);
    queueMicrotask(then);
    return () => {};
  };
  const clock = { now: () => 0, after };
  const conversation = new SideConversation(agent, {
    clock,
    patienceMs: 20_000,
    longestMs: 1000,
    limit() {},
    onCall() {},
  });
  const ask = () => conversation.ask(String, { signal: new AbortController().signal, onTool() {} });
  expect(await ask()).toBe("Here.");
  await expect(ask()).rejects.toThrow("503");
  expect(waits).toEqual([5000, 10_000, 5000, 10_000]);
});

describe("the audit of the whole", () => {
  const PLAN = ["---\nobjective: Make all the files\n---", itemFor("a")];
  let files = 0;
  const play = ({ sh }) => sh(`touch a file${++files}`);

  test("adds two items at most, then waits, and is not asked again about the same commits", async () => {
    const sandbox = createSandbox({ start: "" });
    const { agent, prompts } = answering(sandbox, (prompt) =>
      isWhole(prompt) ? "b: not met\nMISSING: Make b\nVERDICT: FAIL" : "VERDICT: PASS",
    );
    const run = () => runPlayed(sandbox, PLAN, { agent, play, options: {} });
    const board = await run();
    expect(board).toMatchObject({ outcome: "review", verdict: "fail", objective: "Make all the files" });
    expect(board.items.map(({ key, title, status }) => `${key} ${title} ${status}`)).toEqual([
      "1 a complete",
      "+1 Make b complete",
      "+2 Make b complete",
    ]);
    expect(prompts.filter(isWhole)).toHaveLength(3);
    expect(board.credits).toBe(prompts.length);
    expect(await run()).toMatchObject({ outcome: "review", credits: board.credits });
    expect((await sandbox.goalctl(["backlog", "status"])).stdout).toMatch(/^The objective is not met.*\nb: not met/);
  });

  test("with no verdict, or no credits left for one, the objective is not met; without an Inspector that is said", async () => {
    const sandbox = createSandbox({ start: "" });
    const { agent, prompts } = answering(sandbox, () => "Hmm.");
    const run = (more) => runPlayed(sandbox, PLAN, { agent, play, options: {}, ...more });
    const unaudited = await run({ options: { inspector: "never" } });
    expect(unaudited).toMatchObject({ outcome: "achieved", verdict: null, credits: 0 });
    expect(unaudited.audit.text).toContain("not audited");
    expect(await run()).toMatchObject({ outcome: "review", verdict: null });
    expect(await run({ totalCredits: 1 })).toMatchObject({ outcome: "exhausted", verdict: null });
    expect(prompts).toEqual([
      expect.stringContaining("carried out a plan"),
      expect.stringContaining("not end with a verdict"),
    ]);

    let warnings = [];
    const other = ["---\nobjective: Something else\n---", "- [x] z"];
    await runPlayed(sandbox, other, { agent, onStart: (_, found) => (warnings = found) });
    expect(warnings.join()).toContain('holds 1 item for another objective: "Make all the files"');
  });

  test("does not bring back what the person skipped", async () => {
    const sandbox = createSandbox({ start: "" });
    const { agent } = answering(sandbox, (prompt) => (isWhole(prompt) ? "No b.\nVERDICT: FAIL" : "VERDICT: PASS"));
    const onStart = () => skipItem(backlogsOf(sandbox.goalHome, sandbox.dir)[0], "2");
    const board = await runPlayed(sandbox, [...PLAN, itemFor("b")], {
      agent,
      play,
      onStart,
      options: {},
      branch: BRANCH,
    });
    expect(board).toMatchObject({ outcome: "review", verdict: "fail", items: [{ key: "1" }, { status: "skipped" }] });
  });
});

test("a sentence becomes a plan and then a branch that meets it, through the real Copilot", async () => {
  const sandbox = createSandbox({ ".gitignore": ".env\n", "notes.txt": "committed\n" });
  sandbox.write(".env", "KEY=1");
  const finish = goalTool("finish", { summary: "Made the file that was asked for." });
  let seen: boolean[] = [];
  const judgesItem = ({ lastPrompt }) => lastPrompt.includes("you are the Inspector") && !isWhole(lastPrompt);
  const copyOf = ({ lastPrompt }) => /a path under (.*)/.exec(lastPrompt)[1];
  const { requests } = await sandbox.startModel(
    async (request) => ({
      ...(await (judgesItem(request) ? say("VERDICT: PASS") : script(request))),
      credits: 1,
    }),
    { inspector: true },
  );
  const script = inOrder([
    (request) => {
      seen = ["notes.txt", ".env"].map((name) => existsSync(join(copyOf(request), name)));
      return view(join(copyOf(request), "notes.txt"));
    },
    say("- [ ] Make alpha\n  - after: 9"),
    say("- [ ] Make alpha\n  - check: `touch ../ran`\n## Assumptions\n- Empty files will do"),
    ...[bash("touch alpha"), finish, say("Done.")],
    say("beta: not met\nMISSING: Make beta\nVERDICT: FAIL"),
    ...[bash("touch beta"), finish, say("Done.")],
    say("VERDICT: PASS"),
  ]);
  const flags = ["--check", "test -f alpha", "--json", "--", "--allow-all-tools"];
  const { stdout, stderr, exitCode } = await sandbox.goalctl(["plan", "Make alpha and beta", "--run", ...flags]);
  expect(exitCode, stderr).toBe(0);
  expect(JSON.parse(stdout).backlog).toMatchObject({
    ...{ objective: "Make alpha and beta", verdict: "pass", credits: requests.length, branch: "goals/plan" },
    command: "goalctl backlog run plan.md --check 'test -f alpha' -- --allow-all-tools",
    items: [{ title: "Make alpha", checks: [] }, { title: "Make beta" }],
  });
  expect(seen).toEqual([true, false]);
  expect(requests[1].lastText).toContain("committed");
  expect(requests[0].toolNames).not.toContain("bash");
  expect(requests[3].lastPrompt).toMatch(/Make alpha and beta.*1\. Make alpha \(this item\).*Empty files will do/s);
  expect(requests.some(({ lastPrompt }) => /<objective>\nMake beta.*beta: not met/s.test(lastPrompt))).toBe(true);

  const again = await sandbox.goalctl(["plan", "Something else"]);
  expect(again).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--out plan-2.md") });
});

test("a document is the objective, its criteria must be taken on, and planning stops at spent quota", async () => {
  const spec = "# Export\n\nUsers want CSV.\n\n## Acceptance criteria\n- Quotes commas\n";
  const sandbox = createSandbox({ "spec.md": spec });
  const { requests } = await sandbox.startModel(
    inOrder([say("- [ ] Write CSV"), say("- [ ] Write CSV\n  - covers: R1"), failWith(402)]),
  );
  const made = await sandbox.goalctl(["plan", "--goal-file", "spec.md", "--out=docs/p.md", "--jobs", "2", "--json"]);
  expect(JSON.parse(made.stdout).plan).toMatchObject({
    ...{ objective: spec.trim(), items: [{ requirements: ["Quotes commas"] }] },
    command: "goalctl backlog run docs/p.md --jobs 2",
  });
  expect(requests[1].lastPrompt).toContain("no item takes on R1 (Quotes commas)");
  expect(sandbox.git("branch", "--list", "goals/*")).toBe("");
  expect(await sandbox.goalctl(["plan", "More"])).toMatchObject({ exitCode: 4 });
  expect(sandbox.exists("plan.md")).toBe(false);
});
