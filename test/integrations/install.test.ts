import { chmodSync, existsSync, lstatSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { installState } from "../../src/integrations/doctor/doctor";
import { Plan } from "../../src/integrations/install/changes";
import { install, uninstall } from "../../src/integrations/install/install";
import { JsonText } from "../../src/integrations/install/json-text";
import { planMcpEntry, planMcpRemoval } from "../../src/integrations/install/mcp-entry";
import { createSandbox, GOALCTL } from "../support/sandbox";
import { VirtualTerminal } from "../support/virtual-terminal";
import { BUNDLE, treeOf } from "./installed";
import { installPredecessor } from "./predecessor-install";

function site({ git = false } = {}) {
  const sandbox = createSandbox({}, { git });
  // A bundle of two empty scripts: only the tests of the runtime need the real one.
  const bundle = join(sandbox.root, "bundle");
  for (const name of ["goalctl.js", "plain-hook.js"]) sandbox.write(join(bundle, name), "");
  const at = (path: string) => join(sandbox.copilotHome, path);
  const options = { env: sandbox.env, target: "all", bundle };
  const backups = () => Object.keys(treeOf(sandbox.copilotHome)).filter((name) => name.includes("backup-"));
  return { sandbox, at, options, backups, tree: () => treeOf(sandbox.copilotHome) };
}

const MINE = '{\n  // my servers\n  "mcpServers": { // here\n    "mine": { "command": "é" }, /* too */\n  },\n}\n';

test("a dry run changes nothing, a second install changes nothing, and uninstall leaves what was there", () => {
  const { sandbox, at, options, tree } = site();
  sandbox.write(at("mcp-config.json"), MINE);
  sandbox.write(at("hooks/mine.json"), "{}");
  const before = tree();
  const planned = install({ ...options, dryRun: true }).changes.map(({ path }) => path);
  expect(tree()).toEqual(before);
  expect(install(options).changes.map(({ path }) => path)).toEqual(planned);
  const installed = tree();
  expect(install(options).changes).toEqual([]);
  uninstall({ ...options, dryRun: true });
  expect(tree()).toEqual(installed);

  expect(uninstall({ ...options, target: "vscode-chat" }).targets).toEqual(["cli", "mcp"]);
  expect(["agents", "hooks/goal-shell.json"].map((path) => existsSync(at(path)))).toEqual([false, true]);
  uninstall(options);
  expect(tree()).toEqual(before);
  expect(uninstall(options).changes).toEqual([]);
});

test("uninstall leaves goals that the person keeps in its own folder", () => {
  const { sandbox, at, options } = site();
  install(options);
  sandbox.write(at("goal-shell/goals/1/journal.jsonl"), "{}");
  uninstall(options);
  expect(readdirSync(at("goal-shell"))).toEqual(["goals"]);
});

test.each([
  ["comments and trailing commas", Buffer.from(MINE)],
  ["a byte-order mark, CRLF and tabs", Buffer.from(`\uFEFF${MINE.replaceAll("\n", "\r\n").replaceAll("  ", "\t")}`)],
  ["one line", Buffer.from('{"mcpServers":{"mine":{"command":"é"}}}')],
  ["Windows-1252", Buffer.from(MINE, "latin1")],
])("a config with %s gets our entry and loses it again, byte for byte", (_, bytes) => {
  const json = new JsonText(bytes);
  json.set(["mcpServers", "goal"], { args: ["/home/zoë"] });
  const edited = new JsonText(json.bytes);
  expect(edited.get(["mcpServers"])).toEqual({ goal: { args: ["/home/zoë"] }, mine: { command: "é" } });
  expect(json.bytes.includes("\r\n") && /[^\r]\n/.test(json.bytes.toString())).toBe(false);
  edited.remove(["mcpServers", "goal"]);
  expect(edited.bytes).toEqual(bytes);
});

test.each(["", " \n", "// nothing yet", "{}", '{"other":1}', '{"mcpServers":{}}', '{"mcpServers":null}'])(
  "the config %j takes our entry and comes back as it was",
  (text) => {
    const { sandbox, at } = site();
    sandbox.write(at("mcp-config.json"), text);
    const record = { node: "node", written: {}, mcpBefore: null };
    const steps = [planMcpEntry, planMcpRemoval].map((step) => {
      const plan = new Plan();
      step(plan, sandbox.copilotHome, record as never);
      plan.apply();
      return sandbox.read(at("mcp-config.json"));
    });
    expect(parse(steps[0]).mcpServers.goal.command).toBe("node");
    expect(steps[1]).toBe(text);
  },
);

test("a linked config stays a link with its mode, and what the person added since survives uninstall", () => {
  const { sandbox, at, options, backups } = site();
  const real = join(sandbox.root, "dotfiles/mcp.json");
  sandbox.write(real, MINE);
  chmodSync(real, 0o640);
  symlinkSync(real, at("mcp-config.json"));
  install(options);
  expect(backups().map((name) => [sandbox.read(at(name)), statSync(at(name)).mode & 0o777])).toEqual([[MINE, 0o640]]);
  sandbox.write(real, sandbox.read(real).replace("my servers", "all my servers"));
  uninstall(options);
  expect(sandbox.read(real)).toBe(MINE.replace("my servers", "all my servers"));
  expect([lstatSync(at("mcp-config.json")).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
});

test.each(['{"mcpServers": {', "[]", '{"mcpServers":[]}'])("the malformed config %j is kept aside", (text) => {
  const { sandbox, at, options, backups } = site();
  sandbox.write(at("mcp-config.json"), text);
  expect(install(options).warnings.join()).toMatch(/is malformed .* kept as .*\.invalid-backup-/);
  expect(backups().map((name) => sandbox.read(at(name)))).toEqual([text]);
  expect(JSON.parse(sandbox.read(at("mcp-config.json"))).mcpServers.goal.tools).toEqual(["*"]);
});

test.each(["LE", "BE"])("a config in UTF-16%s, which Copilot cannot read, stops the install", (order) => {
  const { at, options, tree } = site();
  const bytes = Buffer.from(`\uFEFF${MINE}`, "utf16le");
  writeFileSync(at("mcp-config.json"), order === "BE" ? bytes.swap16() : bytes);
  const before = tree();
  expect(() => install(options)).toThrow("mcp-config.json is UTF-16, which Copilot cannot read");
  expect(tree()).toEqual(before);
});

test("the person's own goal skill and server are never overwritten, and their edits to our files are backed up", () => {
  const { sandbox, at, options, tree, backups } = site();
  sandbox.write(at("mcp-config.json"), '{"mcpServers":{"goal":{"command":"mine"}}}');
  sandbox.write(at("skills/goal/SKILL.md"), "Mine.");
  const before = tree();
  expect(() => install(options)).toThrow('already has a server named "goal"');
  expect(tree()).toEqual(before);

  sandbox.write(at("mcp-config.json"), "{}");
  expect(install(options).warnings.join()).toContain("SKILL.md is not ours");
  sandbox.write(at("hooks/goal-shell.json"), "edited");
  uninstall(options);
  expect(sandbox.read(at("skills/goal/SKILL.md"))).toBe("Mine.");
  expect(backups().map((name) => sandbox.read(at(name)))).toEqual(["edited"]);
});

test("the runtime works away from the package, a failed update leaves it, and old ones are cleared", async () => {
  const { sandbox, at, options, tree } = site();
  sandbox.env.COPILOT_HOME = at("Zoë's $a home");
  install({ ...options, bundle: BUNDLE });
  const { launcher } = installState(sandbox.env, BUNDLE);
  const opened = await sandbox.run(process.execPath, [launcher, "open", "Tidy up", "--check", "false", "--json"]);
  expect(JSON.parse(String(opened.stdout)).goal.checks).toMatchObject([{ baseline: "fail" }]);
  const { hooks } = JSON.parse(sandbox.read(at("Zoë's $a home/hooks/goal-shell.json")));
  expect((await sandbox.run("/bin/sh", ["-c", hooks.agentStop[0].bash])).stdout).toBe("{}");

  const before = tree();
  const update = (script: string) => {
    sandbox.write(join(options.bundle, "goalctl.js"), script);
    install(options);
  };
  expect(() => update("import './missing.js'")).toThrow("The new runtime does not start");
  expect(tree()).toEqual(before);
  update("// 2");
  expect(installState(sandbox.env, BUNDLE).state).toBe("stale");
  update("// 3");
  expect(readdirSync(at("Zoë's $a home/goal-shell")).filter((name) => name.startsWith("runtime-"))).toHaveLength(2);
});

test("committed hooks hold no path of this machine, and do nothing for a teammate without goalctl", async () => {
  const { sandbox, options, tree } = site({ git: true });
  const home = tree();
  sandbox.write("app/a.txt", "");
  install({ ...options, repo: sandbox.path("app") });
  expect(tree()).toEqual(home);
  const text = sandbox.read(".github/hooks/goal-shell.json") + sandbox.read(".github/hooks/goal-shell-vscode.json");
  for (const path of [sandbox.root, process.execPath]) expect(text).not.toContain(path);
  const { hooks } = JSON.parse(sandbox.read(".github/hooks/goal-shell.json"));
  const input = JSON.stringify({ sessionId: "s", cwd: sandbox.dir, prompt: "New goal: Tidy up" });
  const run = (env: object) => sandbox.run("/bin/sh", ["-c", hooks.userPromptSubmitted[0].bash], { input, env });
  expect(await run({ PATH: "" })).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
  expect((await run({})).stdout).toContain("<objective>Tidy up");
  uninstall({ ...options, repo: sandbox.dir });
  expect(sandbox.exists(".github")).toBe(false);
});

test("the predecessor is noticed, and replaced only when asked, keeping the person's hooks and comments", () => {
  const { sandbox, at, options, backups } = site();
  installPredecessor(sandbox);
  const noticed = install(options);
  expect(noticed.predecessor).toHaveLength(7);
  expect(noticed.warnings[0]).toContain("--replace-predecessor");
  expect(sandbox.read(at("skills/goal/SKILL.md"))).toBe("Call goal_system_open.\n");

  expect(install({ ...options, replacePredecessor: true })).toMatchObject({ predecessor: [], warnings: [] });
  expect(backups()).toHaveLength(8);
  expect(sandbox.read(at("settings.json"))).toMatch(/\/\/ mine[\s\S]*"say done" }, \/\/ keep/);
  expect(sandbox.read(at("settings.json"))).not.toMatch(/goal-context|sessionStart/);
  expect(Object.keys(parse(sandbox.read(at("mcp-config.json"))).mcpServers)).toEqual(["goal", "mine"]);
  expect(sandbox.read(at("copilot-instructions.md"))).toBe("Mine.\nAlso mine.\n");
  expect(existsSync(at("extensions/goal-system/bin/goalctl.mjs"))).toBe(true);
  uninstall(options);
  expect(Object.keys(parse(sandbox.read(at("mcp-config.json"))).mcpServers)).toEqual(["mine"]);
});

test("a hook of the person's that also runs the predecessor is left, with a warning", () => {
  const { sandbox, at, options } = site();
  const composite = '{"hooks":[{"bash":"lint && ~/.copilot/hooks/goal-context.sh"}]}';
  sandbox.write(at("settings.json"), composite);
  expect(install({ ...options, replacePredecessor: true }).warnings.join()).toContain("by hand");
  expect(sandbox.read(at("settings.json"))).toBe(composite);
  // Its `hooks` is a list, which once made the predecessor install nothing.
  expect(JSON.parse(sandbox.read(at("hooks/goal-shell.json"))).hooks.agentStop).toHaveLength(1);
});

test("on a terminal it offers to replace the predecessor, and in a pipe asks nothing; from inside Copilot it refuses", async () => {
  const { sandbox, at, tree } = site();
  installPredecessor(sandbox);
  const before = tree();
  const inside = await sandbox.goalctl(["install"], { env: { COPILOT_AGENT_SESSION_ID: "s" } });
  expect(inside).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Only the user can install") });
  expect(tree()).toEqual(before);
  // In a script that is piped to a shell, stdin is the rest of the script.
  const piped = await sandbox.goalctl(["install"], { input: "yes\n" });
  expect(piped).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("Add --replace-predecessor") });
  expect(existsSync(at("hooks/goal-shell.json"))).toBe(true);

  const terminal = new VirtualTerminal(process.execPath, [GOALCTL, "install"], { cwd: sandbox.dir, env: sandbox.env });
  await terminal.until("[y/N]");
  terminal.type("y\r");
  expect(await terminal.exited).toBe(0);
  expect(sandbox.read(at("skills/goal/SKILL.md"))).toContain("goalctl install");
});
