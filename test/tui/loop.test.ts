import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ALLOW_ALL, earlyStops, finish, fixAnswer, HOOKS_OFF } from "../support/goals";
import { inOrder, say } from "../support/script";
import { ANSWER_GOAL, startApp } from "./app";

const MAKEFILE = { Makefile: "test:\n\tsh check.sh\n" };

test("two keys and an objective lead to a proved goal, and leave Copilot's config and the project alone", async () => {
  const steps = [say("Hello."), say("All done!"), finish(), fixAnswer, finish(), say("Fixed.")];
  const { app, sandbox, requests } = await startApp(inOrder(steps), ALLOW_ALL, MAKEFILE);
  await app.ready();
  expect(app.text()).toContain("ctrl+]  g set a goal");
  await app.submit("keep going until it works");
  await app.until("Hello.");
  expect(app.goal).toBeUndefined();

  app.chord("g");
  app.type("Make the answer 42");
  await app.until("[x] make test");
  app.press("enter");
  await app.until("Fixed.");
  await app.untilStatus("complete");
  expect(app.goal.completion.basis).toBe("proved");
  expect(requests[2].lastText).toContain("expected 42, got 41");
  expect(requests).toHaveLength(steps.length);
  await app.until(() => app.state.notifications.length > 0 && app.state.bells > 0);
  expect(app.state.notifications).toEqual([expect.stringMatching(/^goal-shell: .*[Pp]roved/)]);
  expect(app.state.bells).toBe(1);

  expect(await app.quit()).toBe(0);
  expect(app.text()).toMatch(/--resume[\s\S]*Make the answer 42[\s\S]*goalctl receipt/);
  expect(app.modes).toEqual(app.untouchedModes);
  expect(sandbox.git("status", "--porcelain", "--ignored")).toBe(" M answer.txt");
  expect(
    readdirSync(sandbox.copilotHome).filter((name) => /(settings|mcp|hooks|permissions).*json$/.test(name)),
  ).toEqual([]);
  expect(readFileSync(join(sandbox.copilotHome, "config.json"), "utf8")).not.toContain("goal");
});

test.each([
  ["with hooks", [], {}],
  ["with hooks switched off", [], HOOKS_OFF],
  ["under autopilot", ["--autopilot", "--allow-all"], {}],
])("twenty early stops in a row are all refused %s", async (name, args, files) => {
  const script = inOrder([...earlyStops(20, () => app.sandbox), fixAnswer, finish(), say("Done.")]);
  // Copilot draws a short window faster.
  const { app, requests } = await startApp(script, [...ANSWER_GOAL, ...ALLOW_ALL, ...args], files, { rows: 20 });
  // The person has gone to another window.
  await app.until(() => requests.length > 0);
  app.type("\x1b[O");
  await app.untilStatus("complete", 170_000);
  expect(app.goal.progress.passes).toBe(21);
  expect(requests.filter(({ lastText }) => lastText.includes("Goal still open"))).toHaveLength(20);
  await app.untilPane("Proved");
  expect(app.pane.includes("hooks are off")).toBe(name.includes("off"));
  await app.until(() => app.cursor.hidden && app.box === "");
});
