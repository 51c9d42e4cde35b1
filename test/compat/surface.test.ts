import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, test } from "vitest";
import configSchema from "../../config/schema.json";
import { VERBS } from "../../src/cli/verb-table";
import { itemFor, runPlayed } from "../backlog/played-items";
import { CLAIM, project } from "../cli/harness";
import { REPOSITORY } from "../support/copilot-cache";
import { ANSWER_CHECK, ANSWER_PROJECT, finish, fixAnswer, GOAL, TWICE, TWICE_CHECK } from "../support/goals";
import { createSandbox, GOAL_SHELL, GOALCTL, type Sandbox } from "../support/sandbox";
import { inOrder, say } from "../support/script";
import { answers, expectOnlyAdditions, type Facts, flagFacts, lostFacts, schemaFacts, shapeFacts } from "./surface";

test("a removed flag, a changed type and a newly required argument count as losses, and additions do not", () => {
  const factsOf = (help, value, required) => ({
    all: [...flagFacts(help), ...shapeFacts(value), ...schemaFacts({ properties: {}, required })],
  });
  const released = factsOf("  --note <TEXT>  A line (also --memo)", { passes: 1 }, []);
  const grown = factsOf("  --note <TEXT>  Text (also --memo)\n  --new  More", { passes: 2, more: "" }, []);
  expect(lostFacts(released, grown)).toEqual([]);
  expect(lostFacts(released, factsOf("  --note <TEXT>  A line", { passes: "1" }, ["id"]))).toEqual([
    "all: --memo takes a value",
    "all: $.passes: number",
    "all: $ requires nothing",
  ]);
});

test("goalctl keeps its released verbs, flags and exit codes", async () => {
  const { person } = project({}, { git: false });
  const { stdout: help } = await person("--help");
  const codes =
    /Exit codes:[^.]*/
      .exec(help)?.[0]
      .replace(/\s+/g, " ")
      .match(/\d+ [a-z ]+/g) ?? [];
  const facts: Facts = { goalctl: flagFacts(help), "exit codes": codes };
  for (const { name: verb } of VERBS) {
    facts[`goalctl ${verb}`] = flagFacts((await person(verb, "--help")).stdout);
  }
  expectOnlyAdditions("goalctl-help", facts);
});

test("the config keeps its released keys and values", () => {
  expectOnlyAdditions("config", { config: schemaFacts(configSchema) });
});

test("every verb keeps its released JSON and exit code", async () => {
  const config = JSON.stringify({ guard: "true" });
  const { sandbox, person, agent, fix, journal } = project({ ".goal-shellrc.json": config });
  const seen = answers();
  const ask = async (situation: string, verb: string, ...args: string[]) => {
    const { exitCode, stdout } = await person(verb, "--json", ...args);
    seen.add(`${verb}, ${situation}`, JSON.parse(stdout), exitCode);
  };
  const askBuilt = async (situation: string, verb: string, ...args: string[]) => {
    const { exitCode, stdout } = await sandbox.goalctl([verb, "--json", ...args]);
    seen.add(`${verb}, ${situation}`, JSON.parse(String(stdout)), exitCode);
  };

  for (const verb of ["status", "list", "log", "pause", "checkpoint"]) await ask("with no goal", verb);
  for (const verb of ["status", "list", "run", "open"]) await ask("wrongly used", verb, "--no-such-flag");
  await ask("as a dry run", "trust", "--dry-run");
  await ask("given", "trust");
  await ask("with a check", "open", ...GOAL, "--require", "It is 42", "--inspector", "never", "--commit");
  await ask("over an open goal", "open", "Another");
  await ask("with lists", "checkpoint", "--next", "Change it", "--issue", "It is 41", "--scope", "answer.txt");
  const issueResolutions = [{ covers: ["I1"], resolution: "Changed it", evidence: ["check.sh passes"] }];
  await ask("with a resolution", "update", "--input-json", JSON.stringify({ issueResolutions }));
  await ask("refused", "finish", ...CLAIM);
  await ask("of an open goal", "verify");
  await ask("of a limit", "set", "max-credits", "80");
  await ask("of an active goal", "pause");
  await ask("watching a paused goal", "status", "--watch");
  await ask("of a paused goal", "resume");
  await ask("with a blocker", "block", "--blocker", "Run az login first");
  await ask("watching a blocked goal", "status", "--watch");
  await ask("of a blocked goal", "resume");
  const refused = await agent("s1")("approve", "--json");
  seen.add("approve, by the agent", JSON.parse(refused.stdout), refused.exitCode);
  fix();
  await ask("proved", "finish", ...CLAIM, "--done", "T1", "--coverage", "R1: check.sh passes");
  for (const verb of ["status", "list", "log", "diff", "receipt", "verify", "trail"]) await ask("when proved", verb);
  await ask("of the checks", "log", "--checks");
  await ask("of the baseline", "log", "--baseline");
  await ask("as a patch", "diff", "--patch");
  await ask("by name", "diff", "--name-status");
  sandbox.write("answer.txt", "43\n");
  await ask("after an edit", "verify");
  await ask("revoked", "trust", "--revoke");

  await ask("with no check", "open", "Tidy up", "--inspector", "never");
  await ask("for review", "finish", ...CLAIM);
  await ask("watching a goal in review", "status", "--watch");
  await ask("with a note", "reject", "Not yet");
  await ask("of an active goal", "approve");
  await ask("to cancel", "open", "Give up");
  await ask("with a summary", "cancel", "--summary", "No longer needed");
  await ask("watching a cancelled goal", "status", "--watch");
  await ask("to close", "open", "Give up again");
  await ask("as cancelled", "close", "--status", "cancelled");
  await ask("as a dry run", "prune", "--older-than", "0", "--dry-run");
  await ask("of all", "prune", "--older-than", "0");

  const capped = join(REPOSITORY, "test/store/fixtures/journal-1/capped.jsonl");
  const [{ id }] = JSON.parse(readFileSync(capped, "utf8").split("\n")[1]);
  mkdirSync(dirname(journal(id)), { recursive: true });
  copyFileSync(capped, journal(id));
  await ask("watching an exhausted goal", "status", "--watch", "--id", id);
  await ask("with passes", "log", "--id", id);

  await ask("printed", "workflow", ...GOAL);
  await ask("written", "workflow", "--triage", ...ANSWER_CHECK, "--write", "--cwd", sandbox.dir);
  await ask("for bash", "completion", "bash");
  await ask("with no Copilot", "run", ...GOAL);
  // These two copy or inspect the bundle that they run from.
  await askBuilt("for all", "install", "--target", "all");
  await askBuilt("with no Copilot", "doctor", "--quick");
  await ask("of all", "uninstall");
  expectOnlyAdditions("json", seen.facts());
});

test("prove, commit and a backlog's commands keep their released JSON and exit codes", async () => {
  const { sandbox, person, fix } = project();
  const seen = answers();
  const ask = async (situation: string, verb: string, ...args: string[]) => {
    const { exitCode, stdout } = await person(verb, ...args, "--json");
    seen.add(`${verb}, ${situation}`, JSON.parse(stdout), exitCode);
  };

  await ask("with a failing check", "prove", "--base", "HEAD", ...ANSWER_CHECK);
  await person("open", ...GOAL, "--inspector", "never");
  await ask("with words", "tell", "Keep the last line end");
  fix();
  await ask("proved", "prove", "--base", "HEAD", ...ANSWER_CHECK);
  await person("finish", ...CLAIM);
  await ask("of a complete goal", "wait");
  await ask("as a dry run", "restore", "--pass", "0", "--dry-run");
  await ask("of a complete goal", "commit");
  for (const [path, text] of Object.entries(TWICE)) sandbox.write(path, text);
  await ask("tested", "prove", "--base", "HEAD", ...TWICE_CHECK);

  sandbox.write("night.md", itemFor("a"));
  await ask("run as a dry run", "backlog", "run", join(sandbox.dir, "night.md"), "--dry-run");
  await runPlayed(sandbox, [itemFor("a"), "- [ ] b"]);
  for (const line of ["status", "report", "review", "show 1", "approve 2", "drop 2", "retry 2", "skip 2", "merge"])
    await ask(line, "backlog", ...line.split(" "));
  expectOnlyAdditions("prove-and-backlog", seen.facts());
});

async function connect(sandbox: Sandbox, args: string[], env = {}) {
  const client = new Client({ name: "test", version: "1" });
  const server = { command: process.execPath, args, cwd: sandbox.dir, env: { ...sandbox.env, ...env } };
  await client.connect(new StdioClientTransport(server));
  sandbox.onCleanUp(() => client.close());
  return client;
}

test("every MCP server keeps its released tools, arguments and results", async () => {
  const { sandbox } = project();
  const servers = {
    full: await connect(sandbox, [GOALCTL, "mcp"]),
    lean: await connect(sandbox, [GOALCTL, "mcp", "--tools", "lean"]),
    simple: await connect(sandbox, [GOALCTL, "mcp", "--tools", "simple"]),
    "full under Copilot": await connect(sandbox, [GOALCTL, "mcp"], {
      COPILOT_CLI: "1",
      COPILOT_AGENT_SESSION_ID: "s1",
    }),
    shell: await connect(sandbox, [join(REPOSITORY, "dist/mcp.js")], { GOAL_SHELL_SOCKET: join(sandbox.root, "s") }),
  };
  const facts: Facts = {};
  for (const [server, client] of Object.entries(servers)) {
    for (const { name, inputSchema } of (await client.listTools()).tools) {
      facts[`${server} ${name}`] = schemaFacts(inputSchema);
    }
  }
  const seen = answers();
  const call = async (server: string, name: string, args = {}) => {
    const { isError, structuredContent } = await servers[server].callTool({ name, arguments: args });
    seen.add(`${server} ${name} result`, { isError, ...structuredContent });
  };
  await call("full", "goal_system_open", { objective: "Tidy up" });
  await call("full", "goal_system_status");
  await call("lean", "goal_system_update", { remaining: ["Sweep"] });
  await call("full", "goal_system_finish", { summary: "Tidied." });
  await call("simple", "get_goal");
  await call("simple", "update_goal", { status: "active", summary: "Sweeping" });
  await call("full", "goal_system_cancel", { summary: "No longer needed" });
  await call("full under Copilot", "goal_system_open", { objective: "Tidy up again" });
  expectOnlyAdditions("mcp", { ...facts, ...seen.facts() });
});

test("goal-shell keeps its released flags, and a run its released JSON", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  await sandbox.startModel(inOrder([fixAnswer, finish(), say("Done.")]));
  const help = String((await sandbox.run(process.execPath, [GOAL_SHELL, "--help"])).stdout);
  const seen = answers();
  const { stdout, exitCode } = await sandbox.goalctl(["run", "--json", ...GOAL, "--commit", "--", "--allow-all-tools"]);
  seen.add("run", JSON.parse(String(stdout)), exitCode);
  // Copilot's own help comes first, and is Copilot's to change.
  expectOnlyAdditions("with-copilot", {
    "goal-shell": flagFacts(help.slice(help.search(/^goal-shell/m))),
    ...seen.facts(),
  });
});
