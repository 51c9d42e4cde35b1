import { expect, test } from "vitest";
import { bash, goalTool, inOrder, say, tool } from "../support/script";
import { startApp } from "./app";

test("/goal plan takes the plan of Copilot's plan mode from its tables, and runs it from the board", async () => {
  const query = `INSERT INTO todos (id, title, description) VALUES ('b', 'Make beta', 'the second\n## file'), ('a', 'Make alpha', NULL);
    INSERT INTO todo_deps (todo_id, depends_on) VALUES ('b', 'a');`;
  const finish = goalTool("finish", { summary: "Made the file that was asked for." });
  const script = inOrder([
    ...[tool("sql", { description: "Plan", query }), say("The plan is ready.")],
    ...[bash("touch alpha"), finish, say("Done.")],
    () => new Promise(() => {}),
  ]);
  const { app, sandbox, requests } = await startApp(script, [
    "--plan",
    "--allow-all-tools",
    "--check",
    "test -f alpha",
  ]);
  await app.ready();
  await app.command("plan");
  await app.until("this session has none");
  app.press("escape");
  await app.until((text) => !text.includes("this session has none"));
  await app.submit("Make both files");
  await app.until("The plan is ready.");
  await app.ready();

  await app.command("plan");
  await app.until(/PLAN[\s\S]*Make both files[\s\S]*1 Make beta[\s\S]*2 Make alpha[\s\S]*the second[\s\S]*after: 2/);
  app.press("enter");
  await app.until(/Yes, and remember/);
  app.press("down");
  await app.until(/❯ 2\./);
  app.press("enter");
  await app.until("1/2 landed");
  expect(sandbox.git("diff", "--name-only", "main", "goals/plan")).toBe("alpha");
  expect(requests[2].lastPrompt).toContain("<whole-objective>Make both files");
});
