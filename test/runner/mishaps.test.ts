import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isRunning, processTag } from "../../src/process/processes";
import { ALLOW_ALL, ANSWER_PROJECT, finish, fixAnswer, GOAL, runAnswerGoal, startRun } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, failWith, inOrder, say, tool } from "../support/script";
import { until } from "../support/until";

const TOO_LONG = failWith(400, "This model's maximum context length is 128000 tokens.");

test("one goal comes through a long wait for its build, an emptied temporary folder, a crash and a full context", async () => {
  const sandbox = createSandbox({ ...ANSWER_PROJECT, ".gitignore": "*.pid\n" });
  const temporary = mkdtempSync(join(tmpdir(), "t"));
  sandbox.onCleanUp(() => rmSync(temporary, { recursive: true, force: true }));
  sandbox.env.TMPDIR = temporary;
  const pidIn = (name) => Number(sandbox.exists(name) && readFileSync(sandbox.path(name), "utf8"));
  const base = () => join(temporary, readdirSync(temporary).find((name) => name.startsWith("goal-shell-")) ?? "none");
  const clean = async () => {
    const socket = join(base(), readdirSync(base())[0], "s");
    rmSync(base(), { recursive: true, maxRetries: 5 });
    await until(() => existsSync(socket));
    return tool("goal-goal_system_status");
  };
  const poll = tool("read_bash", { shellId: "build", delay: 0 });
  const model = await sandbox.startModel(
    inOrder([
      bash("echo $$ > build.pid; exec sleep 600", { mode: "async", shellId: "build" }),
      ...Array(12).fill(poll),
      clean,
      bash("echo $PPID > copilot.pid; echo $$ > late.pid; sleep 600; echo late >> answer.txt"),
      TOO_LONG,
      fixAnswer,
      finish(),
      say("Done."),
    ]),
  );
  const { result } = startRun(sandbox, GOAL);
  await until(() => pidIn("late.pid"));
  const commands = ["build.pid", "late.pid"].map((name) => processTag(pidIn(name)));
  expect(commands.map(isRunning)).toEqual([true, true]);
  expect(model.requests.at(-1).lastText).toContain("Make the answer 42");
  process.kill(pidIn("copilot.pid"), "SIGKILL");

  const { goal } = await result;
  expect(commands.map(isRunning)).toEqual([false, false]);
  expect(goal).toMatchObject({ basis: "proved", warnings: [] });
  expect(goal.history.filter(({ kind }) => kind === "incident").map(({ note }) => note)).toEqual([
    "Copilot crashed, and its commands were ended. Copilot was ended by SIGKILL.",
    "Went on in a new session: the conversation grew too long for the model.",
  ]);
  expect(model.requests.at(-3).body.messages).toHaveLength(2);
});

test("with the goal tools removed, the person is told, and the agent finishes by the marker on the person's own words", async () => {
  const words = "Keep `password: string` and `const token = await login()`, and sign in with password=hunter2hunter2";
  const claim =
    "- R1: answer.txt now holds 42, and nothing else was touched\nGOAL_STATUS: achieved\nGOAL_REASON: Set the answer to 42.";
  const builder = inOrder([
    say("Looking."),
    bash("echo 42 > answer.txt; echo 'api_key = \"abc123def456\"' > key.py"),
    say(claim),
  ]);
  const { goal, stderr, requests, sandbox } = await runAnswerGoal(
    (request) => (request.toolNames.includes("bash") ? builder(request) : say("VERDICT: PASS")),
    { args: ["--require", words, "--inspector", "auto"], copilotArgs: [...ALLOW_ALL, "--disable-mcp-server=goal"] },
  );
  expect(stderr).toContain("Warning: The goal tools are missing");
  expect(requests[1].lastPrompt).toMatch(/Goal still open[\s\S]*GOAL_STATUS: achieved/);
  expect(goal).toMatchObject({ status: "complete", requirements: [words.replace("hunter2hunter2", "[REDACTED]")] });
  expect(requests[0].lastPrompt).toContain(words);
  expect(requests.at(-1).lastPrompt).toContain(words);
  expect(requests.at(-1).lastPrompt).toMatch(/\+api_key = \[REDACTED\][\s\S]*made-up value .* is no fault/);
  expect((await sandbox.goalctl(["diff"])).stdout).toContain("+api_key = [REDACTED]");
});
