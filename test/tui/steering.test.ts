import { expect, test } from "vitest";
import { ALLOW_ALL, auditLine, finish, scribble } from "../support/goals";
import { bash, goalTool, inOrder, say, tool } from "../support/script";
import { ANSWER_GOAL, gate, startApp } from "./app";

test("typed words are kept, an answer unblocks, and a queued /exit goes before the next pass", async () => {
  const working = gate(scribble(1));
  const stop = gate(say("That should do."));
  const schema = { type: "object", properties: { base: { type: "string", enum: ["ten", "two"] } } };
  const script = [
    working,
    tool("ask_user", { message: "Which base?", requestedSchema: schema }),
    goalTool("block", { blockers: ["Which file holds the answer?"] }),
    say("Which file holds the answer?"),
    goalTool("checkpoint", { historyNote: "It is answer.txt." }),
    stop,
  ];
  const { app, requests } = await startApp(inOrder(script), [...ANSWER_GOAL, ...ALLOW_ALL]);
  await app.until(() => working.reached);
  await app.submit("Actually, no trailing space");
  await app.until(() => app.box === "");
  working.open();
  await app.until("Copilot needs information");
  app.press("enter");
  await app.untilStatus("blocked");

  await app.ready();
  await app.submit("It is answer.txt");
  await app.until(() => stop.reached);
  expect(app.goal.status).toBe("active");
  expect(JSON.stringify(requests[4])).toContain("so the blocker may be gone");
  await app.command('--require "Ends in a newline"');
  await app.until(() => app.goal.requirements.length === 1);
  await app.command('--require "Is one line"');
  await app.until(() => app.goal.requirements.length === 2);
  expect(app.goal.steering.filter(({ kind }) => kind === "typed")).toMatchObject([
    { text: "Actually, no trailing space", answers: null },
    { text: "ten", answers: "Which base?" },
    { text: "It is answer.txt", answers: "Which file holds the answer?" },
  ]);

  // A turn in which the person spoke is followed by a countdown, so the queue is tried in the turn after it.
  const last = gate(say("That should do."));
  script.push(last);
  stop.open();
  // Copilot queues a command only once its own screen knows of the turn.
  await app.until((text) => last.reached && text.includes("Working"));
  await app.submit("/exit");
  await app.until("Queued (1)");
  await app.until(() => app.box === "");
  // Keys count as a draft for a moment, which would hold the loop by itself.
  await new Promise((resolve) => setTimeout(resolve, 1600));
  last.open();
  await app.exited;
  expect(requests).toHaveLength(7);
  expect(app.goal).toMatchObject({ status: "paused", progress: { passes: 2 } });
});

test("the person keeps the changed test, sends back the rest, and sees only what is new", async () => {
  const script = [
    bash("echo 43 > answer.txt; sed -i.bak s/42/43/g check.sh; rm check.sh.bak"),
    finish({ changedTests: ["The answer has moved on"] }),
    say("Done."),
    bash("echo first-entry > CHANGELOG"),
    finish(),
    say("Done."),
  ];
  const { app, sandbox, requests } = await startApp(inOrder(script), [...ANSWER_GOAL, ...ALLOW_ALL]);
  await app.untilStatus("review");
  app.chord("a");
  await app.until("keep tests");
  app.press("t");
  await app.until("Accept the changed tests");
  app.type("Add a changelog entry");
  app.press("enter");
  await app.untilStatus("complete");
  expect(requests[3].lastPrompt).toMatch(/Add a changelog entry.*They accept your changes to check\.sh/s);
  expect(requests[3].lastPrompt).not.toContain("Undo");

  app.chord("a");
  await app.until("since review");
  app.press("s");
  await app.until("+ first-entry");
  expect(app.text()).not.toContain("+ 43");
  expect((await sandbox.goalctl(["diff", "--since-review", "--name-status"])).stdout).toBe("added    CHANGELOG");
  const { goal } = JSON.parse(String((await sandbox.goalctl(["status", "--json"])).stdout));
  expect(goal).toMatchObject({ basis: "proved", personEdits: [], steering: [{ keptTests: ["check.sh"] }] });
  expect(auditLine(goal, "integrity").detail).toContain("accepted changes to check.sh");
});
