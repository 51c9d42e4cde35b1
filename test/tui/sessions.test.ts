import { expect, test } from "vitest";
import { textOf } from "../../src/demo/scripted-model";
import { ALLOW_ALL, finish, fixAnswer } from "../support/goals";
import { bash, inOrder, never, say } from "../support/script";
import { until } from "../support/until";
import { ANSWER_GOAL, App, gate, isAlive, startApp } from "./app";

const OBJECTIVE = "<objective>Make the answer 42</objective>";

test("the goal survives compaction; /clear, /cd and /rewind pause it; another session is never prompted", async () => {
  // A long interval keeps the goal active and Copilot idle between passes.
  const args = [...ANSWER_GOAL, "--interval", "1h", ...ALLOW_ALL];
  // Copilot reports a commit in the same way as a move to another folder.
  const commit = bash("date +%N$$ >> scratch.txt; git add -A; git commit -qm Work");
  let turns = 0;
  const respond = ({ body, lastText }) => {
    if (body.messages.at(-1).role === "tool") return say(`Stop ${++turns}.`);
    return /summar/i.test(lastText) && !lastText.includes(OBJECTIVE) ? say("A summary.") : commit;
  };
  const { app, requests } = await startApp(respond, args, { "sub/file.txt": "" });
  const rests = async (turn: number) => {
    await app.until(() => turns === turn && app.pane.includes("Next pass"));
    await app.ready();
  };
  await rests(1);
  const first = app.goal.sessionId;

  await app.submit("/compact");
  await app.until(() => app.goal.prompting.needsRestating);
  await app.submit("go on");
  await rests(2);
  expect(requests.at(-2).body.messages.slice(-2).map(textOf).join()).toContain(OBJECTIVE);

  await app.submit("/clear");
  await app.until("Carry the goal over?");
  expect(app.goal.status).toBe("paused");
  app.type("typing on");
  await app.until((text) => app.box === "typing on" && !text.includes("Carry the goal over?"));
  app.press("ctrl+u");
  app.chord("p");
  await rests(3);
  const second = app.goal.sessionId;
  expect(second).not.toBe(first);

  await app.submit("/cd sub");
  await app.until("Carry the goal over?");
  app.press("enter");
  await rests(4);
  expect(app.goal.cwd).toBe(app.sandbox.dir);

  await app.submit("/rewind");
  await app.until("Rewind to a previous point");
  app.press("enter");
  await app.until("Conversation only");
  app.press("enter");
  await app.until(() => app.pane.includes("you rewound") && app.box?.includes(OBJECTIVE));
  app.press("ctrl+c");
  await app.ready();

  // Leaving a session made by /new goes back to the old one, and Copilot tells nobody.
  await app.submit("/new");
  await app.until("Started a new session");
  await app.until("MCP Servers reloaded");
  await app.submit("/exit");
  await app.until((text) => !text.includes("Started a new session"));
  const before = requests.length;
  app.chord("p");
  await app.until("Carry the goal over?");
  await app.until("goal-shell withdrew this prompt");
  expect(requests).toHaveLength(before);
});

test("a crashed Copilot starts again on its session; a closed shell's goal carries on when that is resumed", async () => {
  const script = inOrder([say("Hello."), never, never, fixAnswer, finish(), say("Fixed.")]);
  const { app, sandbox, requests } = await startApp(script, [...ALLOW_ALL, "-i", "remember the word apricot"]);
  await app.until("Hello.");
  await app.command('Make the answer 42 --check "sh check.sh"');
  await app.until(() => requests.length === 2);
  const { sessionId } = app.goal;
  app.type("my draft");
  await app.until(() => app.box === "my draft");
  process.kill(app.copilotPid, "SIGKILL");
  await app.until(() => app.pane.includes("clear your draft") && app.box === "my draft");
  app.press("ctrl+u");
  await app.until(() => requests.length === 3);
  expect(JSON.stringify(requests[2].body.messages).match(/apricot/g)).toHaveLength(1);
  expect(app.goal).toMatchObject({ status: "active", sessionId });

  const pid = app.copilotPid;
  process.kill(app.pid, "SIGTERM");
  expect(await app.exited).toBe(143);
  expect(app.modes).toEqual(app.untouchedModes);
  expect(app.text()).toContain("Paused: goal-shell was closed.");
  expect(isAlive(pid)).toBe(false);

  const again = new App(sandbox, [...ALLOW_ALL, "--continue"]);
  await again.untilPane("Back to the goal");
  expect(requests).toHaveLength(3);
  again.chord("p");
  await again.untilStatus("paused");
  await again.untilPane("paused");
  again.chord("p");
  await again.untilStatus("complete");
  expect(again.goal.sessionId).toBe(sessionId);
});

test("a running goal is never captured; once its shell is killed it is offered back, with its spend", async () => {
  const held = gate(say("Never said."));
  const script = inOrder([{ ...bash("true"), credits: 2 }, held, fixAnswer, finish(), say("Fixed.")]);
  const { app, sandbox } = await startApp(script, [...ANSWER_GOAL, ...ALLOW_ALL]);
  await app.until(() => held.reached);
  const other = new App(sandbox, ALLOW_ALL);
  await other.ready();
  await other.command("resume");
  await other.until("No goal is open here");
  await other.close();

  const orphan = app.copilotPid;
  sandbox.onCleanUp(() => isAlive(orphan) && process.kill(orphan, "SIGKILL"));
  process.kill(app.pid, "SIGKILL");
  await app.exited;

  const next = new App(sandbox, ALLOW_ALL);
  await next.until(/A goal is still open here[\s\S]*Make the answer 42/);
  await until(() => !isAlive(orphan));
  next.press("enter");
  await next.untilStatus("complete");
  expect(next.goal).toMatchObject({ id: app.goal.id, spend: { credits: 2 } });
});
