import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { doctor } from "../../src/integrations/doctor/doctor";
import { withoutConfinement } from "../process/confiners";
import { createSandbox } from "../support/sandbox";
import { BUNDLE, installedSandbox, treeOf } from "./installed";
import { installPredecessor } from "./predecessor-install";

const faultsOf = ({ checks }) => checks.filter(({ ok }) => !ok);

test("the doctor proves the whole chain on the real Copilot, and leaves the person's Copilot home as it was", async () => {
  const sandbox = installedSandbox();
  sandbox.env.GOAL_SHELL_COPILOT = sandbox.copilot.command;
  const before = treeOf(sandbox.copilotHome);
  const { exitCode, stdout } = await sandbox.goalctl(["doctor", "--target", "cli", "--json"]);
  const report = JSON.parse(String(stdout));
  expect(faultsOf(report)).toEqual([]);
  expect(exitCode).toBe(0);
  expect(Object.keys(report)).toEqual(["packageVersion", "target", "home", "cwd", "paths", "checks", "ok"]);
  expect(Object.keys(report.checks[0])).toEqual(["label", "ok", "details", "remediation", "info"]);
  expect(report.checks.slice(-4).map(({ label }) => label)).toEqual([
    "Pty",
    "A goal, end to end",
    "A goal in plain Copilot",
    "Copilot's screen",
  ]);
  expect(treeOf(sandbox.copilotHome)).toEqual(before);
});

test("a Copilot that answers --version and nothing else fails the trials", async () => {
  const sandbox = createSandbox({}, { git: false });
  sandbox.write(
    "copilot.js",
    'if (process.argv[2] === "--version") console.log("9.0.0"); else { console.error("error: no such flag"); process.exit(1); }',
  );
  const { exitCode, stdout } = await sandbox.goalctl(["doctor"], {
    env: { GOAL_SHELL_COPILOT: sandbox.path("copilot.js") },
  });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/✗ A goal, end to end: .*no such flag[\s\S]*✗ Copilot's screen/);
});

test("each fault is named, with a remedy", async () => {
  const sandbox = installedSandbox();
  const at = (path: string) => join(sandbox.copilotHome, path);
  sandbox.write("old.js", 'console.log("1.0.9")');
  sandbox.write(at("hooks/copy.json"), sandbox.read(at("hooks/goal-shell.json")));
  sandbox.write(at("hooks/goal-shell.json"), "{");
  sandbox.write(".github/copilot/settings.json", '{ "disableAllHooks": true, /* for now */ }');
  sandbox.write(".goal-shellrc.json", '{"maxTime":"2 fortnights"}');
  sandbox.write(join(sandbox.goalHome, "goals/broken/journal.jsonl"), "rubbish\n");
  installPredecessor(sandbox);
  const env = { ...sandbox.env, PATH: "", GOAL_SHELL_COPILOT: sandbox.path("old.js") };
  const report = await doctor({ env, cwd: sandbox.dir, target: "all", bundle: join(BUNDLE, "../bin") });
  expect(report.ok).toBe(false);
  expect(faultsOf(report).map(({ label }) => label)).toEqual([
    "git",
    "Copilot CLI",
    "Config",
    "State",
    "Copilot's settings",
    "Hooks switched on",
    "Installed once",
    "copilot-goal-system",
    "Target mcp",
    "Target vscode-chat",
    "Runtime",
    "Hooks",
    "MCP server",
  ]);
  for (const { remediation } of faultsOf(report)) expect(remediation).not.toBe("");
});

test("what would stop goal-shell, or what Copilot would pass over in silence, is a fault", async () => {
  const sandbox = installedSandbox("mcp");
  const [config, settings] = [join(sandbox.goalHome, "config.json"), join(sandbox.copilotHome, "settings.json")];
  const faults = async () =>
    faultsOf(await doctor({ env: sandbox.env, cwd: sandbox.dir, target: "mcp", bundle: BUNDLE })).map(
      ({ details }) => details,
    );
  sandbox.write(config, '{"theme":"drak"}');
  sandbox.write(settings, '{"disabledMcpServers":["goal"]}');
  expect(await faults()).toEqual([expect.stringContaining("Did you mean dark?"), `It is switched off in ${settings}.`]);
  sandbox.write(config, '{"keys":{"prefix":"ctrl+c"}}');
  writeFileSync(settings, "\uFEFF{}", "utf16le");
  expect(await faults()).toEqual([expect.stringContaining("keys.prefix"), expect.stringContaining("it is UTF-16")]);
});

test("an old git is named by the doctor, and before a backlog starts", async () => {
  const sandbox = createSandbox({ "list.md": "- [ ] Do it\n" });
  const old = `#!/bin/sh\ncase "$*" in *--version) echo git version 2.25.1 ;; *) PATH=\${PATH#*:} exec git "$@" ;; esac\n`;
  writeFileSync(join(sandbox.root, "bin/git"), old, { mode: 0o755 });
  const fault = "git 2.25.1 is too old for goal-shell. Install git 2.31 or later.";
  const report = await doctor({ env: sandbox.env, cwd: sandbox.dir, target: "mcp", bundle: BUNDLE });
  expect(faultsOf(report)).toContainEqual(expect.objectContaining({ label: "git", details: fault }));
  await sandbox.startModel(() => ({ text: "Hello" }));
  const { stderr } = await sandbox.goalctl(["backlog", "run", "list.md", "--check", "true"]);
  expect(stderr).toContain(fault);
});

test("the doctor says how to get confinement on a machine that has none", async () => {
  const { env, dir, root } = createSandbox({}, { git: false });
  const bare = { ...env, PATH: withoutConfinement(root, env.PATH) };
  const { checks } = await doctor({ env: bare, cwd: dir, target: "mcp", bundle: BUNDLE });
  expect(checks.find(({ label }) => label === "Confinement")).toMatchObject({
    info: true,
    remediation: expect.stringContaining("--confine off"),
  });
});
