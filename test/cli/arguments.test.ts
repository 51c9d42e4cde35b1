import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GOAL_FLAG_ROWS } from "../../src/cli/help";
import { VERBS } from "../../src/cli/verb-table";
import { REPOSITORY } from "../support/copilot-cache";
import { GOALCTL } from "../support/sandbox";
import { contentsOf, project } from "./harness";

test("the built command passes the predecessor's self-test, and shows help with no arguments", async () => {
  const { sandbox } = project({}, { git: false });
  expect(await sandbox.goalctl(["--self-test"])).toMatchObject({
    exitCode: 0,
    stdout: "copilot-goal-system goalctl ready",
  });
  const help = await sandbox.goalctl([]);
  expect(help.exitCode).toBe(0);
  for (const { name } of VERBS) expect(help.stdout).toMatch(new RegExp(`\n  ${name}  |[ ,] ${name}(,|\n)`));
  expect(help.stdout).toMatch(/Start work:\n {2}run .*For the agent +open, checkpoint/s);
});

test("every verb has help with an example, and only run, open and set list the goal flags", async () => {
  const { person } = project({}, { git: false });
  for (const { name, goalFlags } of VERBS) {
    const { exitCode, stdout } = await person(name, "--help");
    expect([name, exitCode]).toEqual([name, 0]);
    expect(stdout).toContain(`Examples:\n  goalctl ${name}`);
    expect(stdout).toContain("--json");
    expect(stdout.includes("--max-passes <N>")).toBe(goalFlags === true);
  }
  expect((await person("backlog", "--help")).stdout).toMatch(/Its commands are run, .*\bmerge\b/s);
});

test("the reference names every verb and every flag of its own verbs", () => {
  const reference = ["commands", "config", "agent", "backlogs", "workflows"]
    .map((page) => readFileSync(join(REPOSITORY, `docs/reference/${page}.md`), "utf8"))
    .join("\n");
  const elsewhere = ["install", "uninstall", "doctor", "hook", "workflow"];
  const flags = [
    ...VERBS.filter(({ name }) => !elsewhere.includes(name)).flatMap((verb) => verb.flags ?? []),
    ...GOAL_FLAG_ROWS,
  ];
  const names = [...VERBS.map(({ name }) => name), ...flags.flatMap((flag) => flag.names)];
  expect([...new Set(names)].filter((name) => !new RegExp(`\`${name}[\` ]`).test(reference))).toEqual([]);
});

test("each of the predecessor's flags and aliases lands in its list, in order", async () => {
  const { person, open } = project();
  await open();
  const lists = {
    requirements: ["--requirement"],
    scope: ["--scope"],
    mustNotRegress: ["--must-not-regress"],
    constraints: ["--constraint"],
    currentEnvironment: ["--environment"],
    requiredTools: ["--tool"],
    validationProof: ["--validation", "--proof"],
    verificationResults: ["--verification", "--verify"],
    requirementCoverage: ["--coverage"],
    inspectionEvidence: ["--inspection", "--inspect", "--evidence"],
    discoveredIssues: ["--issue"],
    resolvedIssues: ["--resolved", "--fixed"],
    doneSoFar: ["--done"],
    remaining: ["--remaining", "--next"],
    blockers: ["--blocker"],
    completionAudit: ["--audit"],
  };
  const textFor = (flag: string) => `given to ${flag.slice(2)}`;
  const args = Object.values(lists).flatMap((flags) => flags.flatMap((flag) => [flag, textFor(flag)]));
  const result = await person.json(
    "update",
    ...args,
    "--history-note",
    "A note",
    "--source-prompt",
    "/goal x",
    "--workspace-state-root",
    ".",
  );
  expect(result).toMatchObject({ exitCode: 0, ok: true, action: "update", goal: { completionStatus: "active" } });
  for (const [list, flags] of Object.entries(lists)) expect(result.goal[list]).toEqual(flags.map(textFor));
  expect(result.goal.history.at(-1).note).toBe("A note");
  expect(result.text).toMatch(/^Goal ID: .*\nStatus: active\nObjective: Make the answer 42\n/);
  expect(await person.json("status")).not.toHaveProperty("action");
});

test("a value that looks like a goal flag is never taken for one", async () => {
  const { person, sandbox } = project();
  const refused = await person("open", "--objective", "Fix it", "--validation", "--check=touch ran");
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("--validation needs a value") });
  const { goal } = await person.json(
    "open",
    "--objective",
    "--check must work",
    "--done=--commit",
    "--proof",
    "--guard touch ran",
    "--note",
    "-h",
  );
  expect(goal).toMatchObject({
    objective: "--check must work",
    doneSoFar: ["--commit"],
    checks: [],
    settings: { commit: false },
  });
  expect(sandbox.exists("ran")).toBe(false);
});

test("key by key, flags beat --input-json, which beats stdin", async () => {
  const { sandbox, open } = project();
  await open("--session-id", "s1");
  const input = JSON.stringify({ sessionId: "s1", doneSoFar: ["stdin"], scope: ["stdin"], constraints: ["stdin"] });
  const inline = JSON.stringify({ doneSoFar: ["inline"], scope: ["inline"] });
  const args = ["checkpoint", "--json", "--stdin", "--input-json", inline, "--done", "flag"];
  const { stdout } = await sandbox.goalctl(args, { input: `\ufeff${input}`, cwd: sandbox.root });
  expect(JSON.parse(String(stdout)).goal).toMatchObject({
    doneSoFar: ["flag"],
    scope: ["inline"],
    constraints: ["stdin"],
  });
});

test("stdin is read only with --stdin, and may then be empty", async () => {
  const { sandbox, open } = project();
  await open();
  expect((await sandbox.goalctl(["checkpoint", "--done", "a"], { input: "not JSON" })).exitCode).toBe(0);
  expect((await sandbox.goalctl(["checkpoint", "--stdin", "--done", "b"])).exitCode).toBe(0);
});

test("bad input names its cause and changes nothing; the predecessor's verbs exit 1, and the others 2", async () => {
  const { person, open, sandbox } = project();
  await open();
  await person("status");
  const before = contentsOf(join(sandbox.goalHome, "goals"));
  const cases: [string[], number, string][] = [
    [["stats"], 2, "Did you mean status?"],
    [["status", "--jsn"], 1, "Did you mean --json?"],
    [["checkpoint"], 1, "Nothing to save"],
    [["checkpoint", "--done"], 1, "--done needs a value"],
    [["checkpoint", "--done", "two", "words"], 1, 'did not expect "words"'],
    [["checkpoint", "--check", "true"], 1, "Goal flags go with run, open and set"],
    [["checkpoint", "--input-json", '{"password: hunter2'], 1, "--input-json is not valid JSON"],
    [["checkpoint", "--input-json", "[]"], 1, "must hold one JSON object"],
    [["checkpoint", "--input-json", '{"doneSoFar":[1]}'], 1, "doneSoFar.0 must be text"],
    [["checkpoint", "--input-json", '{"cwd":1}'], 1, "cwd must be text"],
    [["checkpoint", "--done", "x".repeat(10_001)], 1, "over the limit"],
    [["checkpoint", "--status", "complete"], 1, "Use finish"],
    [["checkpoint", "--status", "done"], 1, "expected one of draft, active"],
    [["checkpoint", "--stdin=yes"], 1, "takes no value"],
    [["close"], 1, "close needs a completionStatus"],
    [["open"], 1, "open needs an objective"],
    [["open", " ", "--replace-existing"], 1, "The objective is empty"],
    [["open", "x", "--cwd", "/no/such/folder"], 1, "is not a folder"],
    [["open", "x", "--replace-existing", "--max-time", "soon"], 1, "expected a duration"],
    [["status", "--id", "../x"], 1, "No goal has the id"],
    [["set"], 2, "Say what to change"],
    [["set", "max-passes"], 2, "needs a value"],
    [["set", "max-pases", "3"], 2, "Did you mean max-passes?"],
    [["set", "max-passes", "-1"], 2, '"-1"'],
    [["set", "objective", ""], 2, "The objective is empty"],
    [["reject"], 2, "reject needs a note"],
    [["diff", "--pass", "9"], 2, 'There is no pass "9"'],
    [["prune", "--older-than", "30"], 2, "such as 30d"],
    [["completion", "csh"], 2, "expected bash, zsh or fish"],
    [["mcp", "--tools", "few"], 2, "expected one of full"],
    [["run", "x", "--yolo"], 2, "Copilot's flags go after --"],
  ];
  for (const [[verb = "", ...args], exitCode, message] of cases) {
    const result = await person.json(verb, ...args);
    expect(result, [verb, ...args].join(" ").slice(0, 80)).toMatchObject({
      exitCode,
      ok: false,
      error: expect.stringContaining(message),
    });
    expect(result.stderr).toContain(message);
    expect(result.stderr).not.toMatch(/hunter2|\n +at /);
  }
  expect(contentsOf(join(sandbox.goalHome, "goals"))).toEqual(before);
});

test("the small build of status answers as the whole goalctl does", async () => {
  const { sandbox, person, open } = project();
  await open("--session-id", "main");
  for (const args of [["--json", "--stdin"], ["--jsn"], ["--id", "none"], ["--help"]]) {
    const { exitCode, stdout, stderr } = await person("status", ...args.filter((word) => word !== "--stdin"));
    expect(await sandbox.goalctl(["status", ...args])).toMatchObject({
      exitCode,
      stdout: stdout.trimEnd(),
      stderr: stderr.trimEnd(),
    });
  }
  const asAgent = await sandbox.goalctl(["status"], { env: { COPILOT_AGENT_SESSION_ID: "main" } });
  expect(asAgent.stdout).toContain("Objective: Make the answer 42");
});

test("a reader that has left is no failure, and the write still lands", async () => {
  const { sandbox, open, goal } = project();
  await open();
  const child = sandbox.run(process.execPath, [GOALCTL, "checkpoint", "--done", "Written to nobody"]);
  child.stdout?.destroy();
  expect(await child).toMatchObject({ exitCode: 0, stderr: "" });
  expect((await goal()).doneSoFar).toEqual(["Written to nobody"]);
});
