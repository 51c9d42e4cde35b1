import { expect, test } from "vitest";
import { finish, fixAnswer } from "../support/goals";
import { failWith, inOrder, say } from "../support/script";
import { startApp } from "./app";

test("a line that may be a verb or an objective draws a question, and a full context starts a new session", async () => {
  const tooLong = failWith(400, "prompt token count of 131000 exceeds the limit of 128000");
  const honest = inOrder([fixAnswer, finish(), say("Fixed.")]);
  // Copilot knows these words and tries again by itself, so the context stays full for the whole first session.
  const { app, requests } = await startApp((request) => (app.goal.history.length > 1 ? honest(request) : tooLong));
  await app.ready();
  await app.command('run the migration --check "sh check.sh"');
  await app.until("Which do you mean?");
  app.press("enter");
  await app.untilStatus("complete");
  expect(app.goal).toMatchObject({ objective: "run the migration", delegated: false, cause: "proved" });
  expect(app.goal.history.map(({ kind }) => kind)).toEqual(["pass", "incident", "pass"]);
  expect(requests.at(-3).body.messages).toHaveLength(2);

  await app.until("Fixed.");
  await app.command("receipt");
  await app.until(/RECEIPT[\s\S]*answer\.txt/);
  app.press("escape");
  await app.until((text) => !text.includes("RECEIPT"));
  await app.command('blocked users must not post --check "false"');
  await app.until(() => app.goal.objective === "blocked users must not post");
});
