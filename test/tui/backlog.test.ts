import { expect, test } from "vitest";
import { readShellArguments } from "../../src/cli/goal-shell-arguments";
import { itemFor } from "../backlog/played-items";
import { endKeptShellsAfterTest } from "../support/kept-shells";
import { GOALCTL } from "../support/sandbox";
import { bash, goalTool, inOrder, say } from "../support/script";
import { until } from "../support/until";
import { App, gate, startApp } from "./app";

const LIST = "- [ ] Make alpha\n  - check: `test -f alpha`\n- [ ] Make beta\n- [ ] Make gamma\n";
const finish = goalTool("finish", { summary: "Made the file that was asked for." });

async function rememberTrust(app) {
  await app.until(/Yes, and remember/);
  app.press("down");
  await app.until(/❯ 2\./);
  app.press("enter");
}

test("a backlog in the shell asks for trust once, and the board reorders, skips and approves its items", async () => {
  const held = gate(bash("touch alpha"));
  const scripts = {
    alpha: inOrder([held, finish, say("Done.")]),
    beta: inOrder([bash("touch beta"), finish, say("Done.")]),
  };
  const respond = async (request) => {
    const [, name] = /<objective>Make (\w+)/.exec(JSON.stringify(request.body.messages));
    return { ...(await scripts[name](request)), credits: 1 };
  };
  const args = ["--backlog", "night.md", "--accept-checks", "--inspector", "never", "--allow-all-tools"];
  const { app, sandbox } = await startApp(respond, args, { "night.md": LIST });
  await rememberTrust(app);
  await app.until(() => held.reached);

  app.chord("b");
  await app.until(/1 Make alpha +active[\s\S]*2 Make beta +waiting[\s\S]*3 Make gamma +waiting/);
  app.press("L");
  await app.until("Limits");
  app.press("escape");
  await app.until((text) => !text.includes("Limits"));
  app.press("G", "K");
  await app.until(/Make gamma[\s\S]*Make beta/);
  app.press("x");
  await app.until(/Make gamma +skipped/);
  held.open();

  await app.until(/Needs you[\s\S]*Make beta +review[\s\S]*Make alpha +landed +proved +3/);
  app.press("g", "enter");
  await app.until("AUDIT REVIEW");
  app.press("d");
  await app.until(/AUDIT REVIEW[\s\S]*beta/);
  app.press("y");
  await app.until(/Make beta +landed +approved/);
  app.press("escape");
  await app.until((text) => !text.includes("f finish"));
  await app.command("next Make delta --max-passes 2");
  await app.until("An item takes only --check and --require");
  app.press("escape");
  await app.until((text) => !text.includes("An item takes only"));
  await app.quit();
  expect(app.text()).toContain("2 of 3 items landed on goals/night");
  expect(sandbox.git("diff", "--name-only", "main", "goals/night")).toBe("alpha\nbeta");
  expect(sandbox.git("status", "--porcelain")).toBe("");
});

test("a kept shell runs items side by side with no terminal, and shows them when it is attached again", async () => {
  const held = { alpha: gate(bash("touch alpha")), beta: gate(bash("touch beta")) };
  const scripts = {
    alpha: inOrder([held.alpha, finish, say("Done.")]),
    beta: inOrder([held.beta, finish, say("Done.")]),
  };
  const respond = (request) => scripts[/<objective>(\w+)/.exec(JSON.stringify(request.body.messages))[1]](request);
  const args = ["--keep-running", "--backlog", "night.md", "--jobs", "2", "--accept-checks", "--allow-all-tools"];
  const { app, sandbox } = await startApp(respond, args, { "night.md": `${itemFor("alpha")}\n${itemFor("beta")}` });
  endKeptShellsAfterTest(sandbox);
  await rememberTrust(app);
  await app.until(() => held.alpha.reached && held.beta.reached);
  await app.close();
  held.alpha.open();
  held.beta.open();
  await until(() => sandbox.git("diff", "--name-only", "main", "goals/night") === "alpha\nbeta");

  const again = new App(sandbox, ["attach"], { script: GOALCTL });
  await again.until("2/2 landed");
  again.chord("b");
  await again.until(/alpha +landed +proved[\s\S]*beta +landed +proved/);
});

test("a backlog's flags are goal-shell's only beside --backlog", () => {
  expect(readShellArguments(["--jobs", "2"]).copilotArgs).toEqual(["--jobs", "2"]);
  expect(readShellArguments(["--jobs", "2", "--backlog=a.md"])).toMatchObject({
    jobs: "2",
    backlog: "a.md",
    copilotArgs: [],
  });
  expect(readShellArguments(["--backlog", "--demo"])).toMatchObject({ backlog: "", demo: true });
  expect(() => readShellArguments(["--backlog"])).toThrow("--backlog needs a value");
  expect(() => readShellArguments(["--backlog", "a.md", "--goal", "b"])).toThrow("not both");
});
