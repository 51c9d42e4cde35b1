import { expect, test } from "vitest";
import { project } from "../cli/harness";
import { ALLOW_ALL, ANSWER_PROJECT, finish, GOAL, startRun } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, inOrder, say } from "../support/script";

const WITHHELD = `COPILOT_GITHUB_TOKEN GITHUB_COPILOT_GITHUB_TOKEN GITHUB_PERSONAL_ACCESS_TOKEN GITHUB_MCP_SERVER_TOKEN
  COPILOT_PROVIDER_API_KEY COPILOT_PROVIDER_BEARER_TOKEN OPENAI_API_KEY ANTHROPIC_API_KEY
  AZURE_OPENAI_API_KEY CAPI_HMAC_KEY ONE TWO THREE`.split(/\s+/);
const PASSED = ["DB_PASSWORD", "GH_TOKEN", "GITHUB_TOKEN", "NPM_TOKEN"];

test("checks and commit hooks get the variables that the real Copilot gives the agent's shell, and no others", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const listTo = (file: string) => `env | grep =probe- | cut -d= -f1 | sort >> ${sandbox.root}/${file}`;
  sandbox.write(".git/hooks/pre-commit", `#!/bin/sh\n${listTo("hook")}\n`);
  await sandbox.run("chmod", ["+x", ".git/hooks/pre-commit"]);
  for (const name of [...WITHHELD, ...PASSED]) sandbox.env[name] = `probe-${name}`;
  await sandbox.startModel(inOrder([bash(`${listTo("agent")}; echo 42 > answer.txt`), finish(), say("Done.")]));
  const flags = [...ALLOW_ALL, "--secret-env-vars=ONE, TWO", "--secret-env-vars", "THREE"];
  const { outcome, stderr } = await startRun(sandbox, [...GOAL, "--guard", listTo("check"), "--confine=off"], flags)
    .result;
  expect(outcome, stderr).toBe("achieved");
  await sandbox.goalctl(["commit"]);
  for (const file of ["agent", "check", "hook"])
    expect([...new Set(sandbox.read(`../${file}`).match(/\w+/g))].sort(), file).toEqual(PASSED);
});

test("a check that needs a credential says so before any work, and gets it once its command names it", async () => {
  const { as } = project({ "live.sh": ': "$' + '{OPENAI_API_KEY:?}"' });
  const person = as({ OPENAI_API_KEY: "a-key-of-mine" });
  const refused = await person("open", "Keep it working", "--guard", "sh live.sh");
  expect(refused.stderr).toContain("name it in the command, as in `OPENAI_API_KEY=$OPENAI_API_KEY …`");
  const { goal } = await person.json("open", "Keep it working", "--guard", "OPENAI_API_KEY=$OPENAI_API_KEY sh live.sh");
  expect(goal.checks).toMatchObject([{ state: "pass" }]);
});
