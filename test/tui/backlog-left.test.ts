import { expect, test } from "vitest";
import { backlogLeftHere } from "../../src/backlog/left-here";
import { BRANCH, itemFor, runPlayed } from "../backlog/played-items";
import { createSandbox } from "../support/sandbox";
import { say } from "../support/script";
import { App } from "./app";

test("plain goal-shell shows the backlog that was left here, spends nothing on it, and forgets it once it is over", async () => {
  const sandbox = createSandbox({ README: "" });
  await runPlayed(sandbox, [itemFor("a"), "- [ ] Unproved"]);
  const { requests } = await sandbox.startModel(() => say("Hello."));
  const app = new App(sandbox, []);
  await app.until(/BACKLOG 1\/2 landed, needs you/);
  app.chord("b");
  await app.until(/Unproved +review/);
  expect(requests).toEqual([]);

  const isLeft = async () => (await backlogLeftHere(sandbox.goalHome, sandbox.dir, sandbox.env)) !== undefined;
  await sandbox.goalctl(["backlog", "skip", "2"]);
  expect(await isLeft()).toBe(true);
  sandbox.git("merge", BRANCH);
  expect(await isLeft()).toBe(false);
});
