import { expect, test } from "vitest";
import { ALLOW_ALL, ANSWER_CHECK, finish, fixAnswer, scribble } from "../support/goals";
import { bash, inOrder, never, say } from "../support/script";
import { ANSWER_GOAL, gate, startApp } from "./app";

test("a dialog, a draft and plan mode each hold the loop, and Ctrl+C pauses it", async () => {
  const stop = gate(say("That should do."));
  const script = [bash("touch asked.txt"), stop, say("Hello."), never, never];
  const { app, sandbox, requests } = await startApp(inOrder(script), ANSWER_GOAL);

  await app.untilPane("Needs you");
  await app.until("Do you want to");
  await app.until(() => app.state.title.includes("Needs you"));
  app.chord("r");
  app.chord("?");
  await app.until("Keys");
  app.press("enter");
  await app.until((text) => !text.includes("Keys"));
  expect(sandbox.exists("asked.txt")).toBe(false);
  expect(requests).toHaveLength(1);
  expect(app.state.notifications).toEqual([expect.stringContaining("Needs you")]);
  app.press("enter");
  await app.until(() => stop.reached && app.box === "");
  expect(sandbox.exists("asked.txt")).toBe(true);
  expect(app.state.title).not.toContain("Needs you");

  app.type("half typed");
  stop.open();
  await app.untilPane("send or clear your draft");
  await app.until(() => app.box === "half typed");
  expect(requests).toHaveLength(2);
  app.type(" and done");
  await app.until(() => app.box === "half typed and done");
  app.press("enter");
  await app.untilPane("Back to the goal");
  expect(requests[2].lastPrompt).toMatch(/\nhalf typed and done(\n|$)/);

  // No turn is running during the countdown, so only the key itself can tell.
  app.press("ctrl+c");
  await app.untilStatus("paused");
  await app.ready();
  app.press("shift+tab");
  await app.until(/· Plan\b/);
  app.chord("p");
  await app.untilPane("leave plan mode");
  app.type("/he");
  await app.until("/help");
  app.press("escape", "ctrl+u");
  await app.until(() => app.box === "");
  expect(app.goal.status).toBe("active");
  expect(requests).toHaveLength(3);

  app.press("shift+tab");
  await app.until(/Autopilot/);
  app.press("shift+tab");
  await app.until(() => requests.length === 4);
  await app.until("Working");
  app.press("ctrl+c");
  await app.until("Operation cancelled");
  expect(app.goal).toMatchObject({ status: "paused", reason: "Paused: you interrupted Copilot." });
  expect(requests).toHaveLength(4);
  expect(app.state.notifications).toHaveLength(1);
});

test("Ctrl+C, or Esc twice, pauses the goal while its checks run", async () => {
  const check = "while [ -e ../wait ]; do sleep 0.05; done; sh check.sh";
  const stop = () => {
    sandbox.write("../wait", "");
    return say("That should do.");
  };
  const script = inOrder([scribble(1), stop]);
  const { app, sandbox, requests } = await startApp(script, ["--goal", "Fix it", "--check", check, ...ALLOW_ALL]);
  await app.until(() => requests.length === 2 && app.pane.includes("running"));
  app.press("escape", "escape");
  await app.untilStatus("paused");
  await app.ready();

  app.chord("p");
  await app.until(() => app.goal.status === "active" && app.pane.includes("running"));
  app.press("ctrl+c");
  await app.untilStatus("paused");
  await app.ready();
  expect(requests).toHaveLength(2);
});

test("a spent limit brakes the turn, keeps the draft, and can be raised; a review takes n and y", async () => {
  const costly = gate({ ...scribble(1), credits: 3 });
  const script = [
    costly,
    fixAnswer,
    finish(),
    say("Done."),
    bash("echo note > note.txt"),
    finish(),
    say("Done again."),
  ];
  const args = ["--goal", "Make the answer 42", "--guard", "echo all is well", "--inspector", "never"];
  const { app, requests } = await startApp(inOrder(script), [...args, "--max-credits", "2", ...ALLOW_ALL]);
  await app.until(() => costly.reached && app.box === "");
  app.type("my draft");
  await app.until(() => app.box === "my draft");
  costly.open();
  await app.untilPane("Limit reached");
  await app.until((text) => !text.includes("Working") && app.box === "my draft");
  expect(requests).toHaveLength(1);

  app.press("ctrl+u");
  app.chord("p");
  await app.until("Raise max-credits to 5, and go on");
  app.press("1", "enter");
  await app.untilStatus("review");
  await app.until("Done.");
  await app.untilPane("to approve or reject");

  app.chord("a");
  await app.until("AUDIT REVIEW");
  app.press("d");
  await app.until(/answer\.txt[\s\S]*- 41[\s\S]*\+ 42/);
  app.press("l");
  await app.until("$ echo all is well");
  app.press("n");
  app.type("Leave a note too");
  app.press("enter");
  await app.until("Done again.");
  expect(requests[4].lastPrompt).toContain("Leave a note too");
  await app.untilStatus("review");
  await app.untilPane("to approve or reject");
  app.chord("a");
  app.press("y");
  await app.untilStatus("complete");
  expect(app.goal.completion.basis).toBe("approved");
  await app.until(() => /approved/i.test(app.state.notifications.at(-1)));
  expect(app.state.notifications).toEqual(
    [/--max-credits/, /review/i, /review/i, /approved/i].map((news) => expect.stringMatching(news)),
  );
});

test("an untrusted config runs nothing until trusted, and a broken check is mended before anything is spent", async () => {
  const files = { ".goal-shellrc.json": JSON.stringify({ check: "touch ../ran; no-such-runner" }) };
  const script = inOrder([never]);
  const { app, sandbox, requests } = await startApp(script, ["--max-passes", "7", "--builder-model", "gpt-4o"], files);
  await app.ready();
  app.chord("g");
  await app.until(/Trust this project's config\?[\s\S]*touch \.\.\/ran; no-such-runner/);
  expect(sandbox.exists("../ran")).toBe(false);
  app.press("1", "enter");
  await app.until("[x] touch ../ran; no-such-runner");
  app.type("Make the answer 42");
  app.press("enter");
  await app.until(/A check is not working[\s\S]*Go on anyway/);
  expect(requests).toHaveLength(0);
  expect(app.goal.settings.maxPasses).toBe(7);

  app.press("4", "enter");
  await app.until((text) => !text.includes("Go on anyway"));
  await app.command(`${ANSWER_CHECK[0]} "${ANSWER_CHECK[1]}" --builder-model gpt-4o-mini`);
  await app.until(() => app.goal.settings.check[0] === "sh check.sh" && !app.text().includes("enter run"));
  app.chord("p");
  await app.until(() => requests.length === 1);
  expect(requests[0].body.model).toBe("gpt-4o-mini");

  app.chord("q");
  for (const item of ["first", "second"]) {
    app.press("a");
    app.type(item);
    app.press("enter");
    await app.until(`○ ${item}`);
  }
  app.press("home", "J");
  await app.until(() => [...app.goal.items.keys()].join() === "T2,T1");
  await app.until(/second[\s\S]*first/);
  app.press("x");
  await app.until(() => app.goal.items.get("T1").state === "struck");
  app.press("escape");
  app.chord("c");
  await app.until("Cancel it");
  app.press("4", "enter");
  await app.untilStatus("cancelled");
});
