import { expect, test } from "vitest";
import { termsOf } from "../../src/engine/open-goal";
import { inspectorPrompt, restatementText } from "../../src/prompts/prompts";
import { readGoal } from "../../src/store/lookup";
import { itemFor, runPlayed } from "../backlog/played-items";
import { createSandbox } from "../support/sandbox";
import { CLAIM, commandFor, project } from "./harness";

const SECRET = "q7Zk2mX9pL4vB8nR1tY6";
// No pattern knows this name, and the command runs only with the value as it was typed.
const withSecret = (command: string) =>
  `PAY_KEY=${SECRET} sh -c 'echo $PAY_KEY; test $${"{#PAY_KEY}"} = 20 && ${command}'`;

test("a secret in a check's command reaches no output, prompt, commit or workflow", async () => {
  const { sandbox, person, fix } = project();
  const [check, dropped] = [withSecret("sh check.sh"), withSecret("true")];
  const opened = await person.json("open", "Make it 42", "--check", check, "--guard", dropped, "--inspector", "never");
  const shown = [opened, await person("set", "--guard", "true"), await person("finish", ...CLAIM)];
  const goal = readGoal(sandbox.goalHome, opened.goal.id);
  const masked = { check: opened.goal.settings.check };
  expect(termsOf({ objective: "x", options: masked }, goal.settings).settings.check).toEqual([check]);
  const edited = { check: [`${masked.check[0]} again`] };
  expect(() => termsOf({ objective: "x", options: edited }, goal.settings)).toThrow("type the secret");
  fix();
  shown.push(await person("finish", ...CLAIM));
  for (const verb of ["status", "log", "log --checks", "receipt", "verify"])
    shown.push(await person(...verb.split(" ")), await person(...verb.split(" "), "--json"));
  shown.push(await person("commit"), restatementText(goal), inspectorPrompt(goal, ""));
  for (const kind of ["Make it 42", "--prove"]) {
    const workflow = await person("workflow", kind, "--check", check, "--cwd", sandbox.dir, "--write");
    expect(workflow.stderr).toContain("The workflow would hold a token or password");
    shown.push(workflow);
  }
  expect(sandbox.exists(".github")).toBe(false);
  expect(sandbox.git("log", "-1")).toContain("PAY_KEY=(REDACTED)");
  expect(shown.filter((each) => JSON.stringify(each).includes(SECRET))).toEqual([]);
});

test("such a check still guards a backlog's landing, and is masked in its report", async () => {
  const sandbox = createSandbox();
  const view = await runPlayed(
    sandbox,
    itemFor("a").replace("test -f a", () => withSecret("test -f a")),
  );
  expect(view.outcome).toBe("achieved");
  const { stdout } = await commandFor(sandbox, {})("backlog", "report", "--cwd", sandbox.dir);
  expect(stdout).toContain("PAY_KEY=[REDACTED]");
  expect(JSON.stringify([view, stdout, sandbox.git("log", "--all")])).not.toContain(SECRET);
});
