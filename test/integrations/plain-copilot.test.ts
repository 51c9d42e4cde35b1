import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hooksFile } from "../../src/agent/copilot/hook-files";
import { install } from "../../src/integrations/install/install";
import { ANSWER_CHECK, ANSWER_PROJECT, auditLine, finish, fixAnswer, scribble, startRun } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, edit, goalTool, inOrder, say, task, taskComplete, view } from "../support/script";
import { VirtualTerminal } from "../support/virtual-terminal";
import { App } from "../tui/app";
import { goalsOf, installedSandbox, NEW_GOAL, prompt } from "./installed";

const paid = (respond) => async (request) => ({ ...(await respond(request)), credits: 1 });

test("an early stop and a subagent's claim are refused, an edit voids a claim, and the goal is proved once", async () => {
  const sandbox = installedSandbox("all");
  install({ env: sandbox.env, target: "all", repo: sandbox.dir });
  sandbox.commit("Hooks");
  const steps = [say("All done!"), task("Finish it"), finish(), say("I may not."), fixAnswer, finish(), scribble(1)];
  const { requests, goal, shown } = await prompt(
    sandbox,
    NEW_GOAL,
    paid(inOrder([...steps, say("Done."), finish(), say("Done.")])),
  );
  const heard = requests.map(({ lastText }) => lastText);
  expect(heard[0].match(/<objective>Make the answer 42/g)).toHaveLength(1);
  expect(JSON.stringify(requests[0].body)).toContain("Holds this session to one goal");
  expect(heard[1]).toMatch(/you stopped early[\s\S]*expected 42, got 41/);
  expect(heard[3]).toContain("Only the main agent");
  expect(heard[6]).toContain("Accepted");
  expect(heard[7].match(/3 tool calls since your last checkpoint/g)).toHaveLength(1);
  expect(heard[8]).toContain("Goal still open");
  expect(goal).toMatchObject({ status: "complete", basis: "proved", passes: 3, credits: 10 });
  expect(shown).toContain("goal-shell: Proved: sh check.sh went from failing to passing");
  expect(existsSync(join(sandbox.copilotHome, "goal-shell/turns"))).toBe(false);
});

test("a file that the person and the next call both changed is committed without the person's lines", async () => {
  const sandbox = installedSandbox();
  const text = (first, last) => `${first}\n${"-\n".repeat(8)}${last}\n`;
  for (const name of ["a.txt", "b.txt"]) sandbox.write(name, text("first", "last"));
  sandbox.commit("Texts");
  const afterPerson = (name, call) => () => {
    sandbox.write(name, text("first", "mine"));
    return call;
  };
  const edits = [
    afterPerson("a.txt", edit(sandbox.path("a.txt"), "first", "agent")),
    afterPerson("b.txt", bash("sed -i s/first/agent/ b.txt")),
  ];
  await prompt(sandbox, NEW_GOAL, inOrder([fixAnswer, ...edits, finish(), say("Done.")]));
  await sandbox.goalctl(["commit"]);
  for (const name of ["a.txt", "b.txt"]) expect(`${sandbox.git("show", `HEAD:${name}`)}\n`).toBe(text("agent", "last"));
});

test("a goal opened by goalctl is left alone by a bystander, worked on when asked, and reviewed in the shell", async () => {
  const sandbox = installedSandbox();
  await sandbox.goalctl(["open", "Make the answer 42"]);
  const bystander = await prompt(sandbox, "Is there no escape from this goal?", inOrder([finish(), say("Sorry.")]));
  expect(bystander.requests).toHaveLength(2);
  expect(bystander.requests[1].lastText).toContain("This session has no goal");
  expect(bystander.goal).toMatchObject({ status: "active", sessionId: null, passes: 0 });

  const { goal, shown } = await prompt(
    sandbox,
    "Continue the active goal",
    inOrder([fixAnswer, finish(), say("Done.")]),
  );
  expect(goal).toMatchObject({ status: "review", basis: null, passes: 1 });
  expect(auditLine(goal, "inspector").detail).toContain("hides your own model provider");
  expect(shown).toContain("goalctl approve");

  const { requests } = await sandbox.startModel(() => say("Nobody asked."));
  const app = new App(sandbox, [], { env: { GOAL_SHELL_COPILOT: sandbox.copilot.command } });
  await app.until("Review it");
  app.press("1", "enter");
  await app.until("AUDIT REVIEW");
  app.press("d");
  await app.until(/answer\.txt[\s\S]*- 41[\s\S]*\+ 42/);
  app.press("y");
  await app.untilStatus("complete");
  expect(goalsOf(sandbox)).toMatchObject([{ id: goal.id, basis: "approved", passes: 1 }]);
  expect(requests).toHaveLength(0);
});

test("Copilot's cap of eight refused stops pauses the goal, and the person is told", async () => {
  const sandbox = installedSandbox();
  const { requests, goal, shown } = await prompt(sandbox, NEW_GOAL, ({ number }) => {
    sandbox.write("scratch.txt", `${number}`);
    return say("Nearly.");
  });
  expect(requests).toHaveLength(9);
  expect(requests[8].lastText).toContain("last stop that Copilot lets goal-shell refuse");
  expect(goal).toMatchObject({ status: "paused", outcome: "exhausted", passes: 9 });
  expect(goal.reason).toContain("only 8 stops");
  expect(shown).toContain("only 8 stops in a row");
});

test("a goal that the skill opens is held; past its credit cap a read is held and a command ends the turn", async () => {
  const sandbox = installedSandbox();
  sandbox.write(join(sandbox.goalHome, "config.json"), '{"maxCredits":2}');
  const read = view(sandbox.path("answer.txt"));
  const steps = inOrder([goalTool("open", { objective: "Make the answer 42" }), read, read, read, fixAnswer]);
  const { requests, goal } = await prompt(sandbox, "Use the goal skill to fix the answer", paid(steps));
  expect(goal).toMatchObject({ outcome: "exhausted", reason: expect.stringContaining("--max-credits") });
  expect(requests).toHaveLength(5);
  expect(requests[4].lastText).toMatch(/^Denied.*Limit reached/);
  expect(sandbox.read("answer.txt")).toBe("41\n");
});

test("with only a repository's hooks, denied tools are a wall and the goal ends blocked", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  install({ env: sandbox.env, target: "cli", repo: sandbox.dir });
  const respond = ({ number }) => (number % 2 ? fixAnswer : say("I may not."));
  const { requests, goal, shown } = await prompt(
    sandbox,
    `${NEW_GOAL} --max-walls 2 --interval 0 --inspector never`,
    respond,
    [],
  );
  expect(requests).toHaveLength(4);
  expect(goal).toMatchObject({ status: "blocked", reason: expect.stringContaining("permission was denied") });
  expect(shown).toContain("Blocked: permission was denied");
});

test("the goal is restated after compaction, through the hooks of a machine that has no bash", async () => {
  const sandbox = installedSandbox();
  const { copilotHome } = sandbox;
  const flags = join(copilotHome, "goal-shell");
  const command = { node: process.execPath, script: join(flags, "goalctl.mjs"), copilotHome, flags, hasBash: false };
  sandbox.write(join(copilotHome, "hooks/goal-shell.json"), hooksFile(command));
  const work = inOrder([{ ...bash("echo 1"), promptTokens: 60_000 }, bash("echo 2"), bash("echo 3")], say("Hm."));
  const compacts = ({ lastText }) => /summar/i.test(lastText) && !lastText.includes("goal_system_finish");
  const respond = (request) => (compacts(request) ? say("<overview>Forgot.</overview>") : work(request));
  const { requests, goal } = await prompt(sandbox, `${NEW_GOAL} --max-passes 1`, paid(respond));
  expect(requests.filter(({ lastText }) => /goal-shell's record:\n<objective>Make/.test(lastText))).toHaveLength(1);
  expect(goal).toMatchObject({ outcome: "exhausted", credits: requests.length });
});

test("Copilot's own /goal is adopted: task_complete is denied, and a limit ends autopilot", async () => {
  const sandbox = installedSandbox();
  sandbox.write(join(sandbox.goalHome, "config.json"), '{"check":["sh check.sh"],"maxPasses":2}');
  const { requests } = await sandbox.startModel(
    inOrder([taskComplete("It is 42 now, all done."), bash("echo 1"), say("Done!"), taskComplete("Gave up.")]),
  );
  const { command, args } = sandbox.copilot;
  const terminal = new VirtualTerminal(command, [...args, "--yolo"], { cwd: sandbox.dir, env: sandbox.env, rows: 60 });
  await terminal.until("Interactive");
  terminal.type("/goal Make the answer 42");
  await terminal.until("/goal Make the answer 42");
  terminal.press("enter");
  await terminal.until((text) => /goal-shell: Limit reached[\s\S]*Gave up/.test(text) && !text.includes("Working"));
  expect(requests[1].lastText).toMatch(/Refused[\s\S]*expected 42/);
  expect(requests[3].lastText).toContain("Do no more work");
  expect(requests).toHaveLength(4);
  expect(goalsOf(sandbox)).toMatchObject([{ objective: "Make the answer 42", outcome: "exhausted" }]);
});

test("under goalctl run the installed hooks and server stand aside", async () => {
  const sandbox = installedSandbox("all");
  sandbox.env.GOAL_SHELL_COPILOT = sandbox.copilot.command;
  const { requests } = await sandbox.startModel(inOrder([say("Done."), fixAnswer, finish(), say("Done.")]));
  const { goal } = await startRun(sandbox, ["Make the answer 42", ...ANSWER_CHECK]).result;
  expect(goal).toMatchObject({ basis: "proved", passes: 2 });
  expect(requests).toHaveLength(4);
  expect(requests[0].toolNames.filter((name) => name.endsWith("_finish"))).toHaveLength(1);
  expect(existsSync(join(sandbox.goalHome, "goals", goal.id, "session.json"))).toBe(false);
});
