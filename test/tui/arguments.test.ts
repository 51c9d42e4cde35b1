import { expect, test } from "vitest";
import { readShellArguments } from "../../src/cli/goal-shell-arguments";
import { Notifier } from "../../src/tui/output/notifications";
import { ALLOW_ALL, ANSWER_CHECK, ANSWER_PROJECT, finish, fixAnswer } from "../support/goals";
import { createSandbox, GOAL_SHELL } from "../support/sandbox";
import { inOrder, never, say } from "../support/script";
import { until } from "../support/until";
import { ANSWER_GOAL, App } from "./app";

const piped = (sandbox, args: string[], options = {}) => sandbox.run(process.execPath, [GOAL_SHELL, ...args], options);

test("what is not ours goes to Copilot unchanged, even a value that looks like a flag of ours", () => {
  const theirs = ["-i", "--goal", "--allow-tool", "a", "b", "--name=--check", "--", "--theme", "x"];
  expect(readShellArguments(["--goal=Fix it", "--theme", "light", "--repeat", "2", ...theirs])).toEqual({
    objective: "Fix it",
    theme: "light",
    options: { repeat: 2 },
    copilotArgs: theirs,
  });
});

test("subcommands, help, the version and a prompt with no goal are Copilot's own, with its exit code", async () => {
  const sandbox = createSandbox();
  const { requests } = await sandbox.startModel(inOrder([say("Hello."), say("Piped."), never]), { inspector: true });
  for (const args of [["--version"], ["help", "config"], ["--no-such-flag"]]) {
    const [ours, bare] = await Promise.all([piped(sandbox, args), sandbox.runCopilot(args)]);
    expect([ours.exitCode, ours.stdout]).toEqual([bare.exitCode, bare.stdout]);
  }
  expect((await piped(sandbox, ["--help"])).stdout).toMatch(
    /Usage: copilot[\s\S]*--goal-file PATH[\s\S]*--max-passes N/,
  );
  expect(await piped(sandbox, ["-sp", "hi"])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Hello.") });
  expect((await piped(sandbox, ["-s"], { input: "hi" })).stdout).toContain("Piped.");
  expect(requests.flatMap(({ toolNames }) => toolNames).filter((name) => name.startsWith("goal"))).toEqual([]);

  const stuck = piped(sandbox, ["-p", "hi"]);
  await until(() => requests.length === 3);
  stuck.kill("SIGTERM");
  expect((await stuck).exitCode).toBe(0);
  expect(sandbox.exists(sandbox.goalHome)).toBe(false);
});

test("-p with a goal flag is a headless run, rooted where -C says", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  await sandbox.startModel(inOrder([fixAnswer, finish(), say("Done.")]));
  const args = ["-C", "project", "-p", "Make the answer 42", ...ANSWER_CHECK, ...ALLOW_ALL];
  const result = await piped(sandbox, args, { cwd: sandbox.root });
  expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Proved") });
});

test.each([
  [["--max-passes", "lots"], {}, 2, /--max-passes is "lots"/],
  [["--goal"], {}, 2, /--goal needs a value/],
  [["--goal", "x", "--check", "npm", "test"], {}, 2, /"test" belongs to no flag/],
  [["--goal", "x", "-p", "y"], {}, 2, /Give one of/],
  [["--goal-file", "missing.md"], {}, 2, /missing\.md/],
  [["--theme", "drak"], {}, 2, /Did you mean dark/],
  [["-C", "nowhere"], {}, 2, /nowhere is not a folder/],
  [["-C", "broken"], {}, 2, /maxTime is "2 fortnights"/],
  [[], { GOAL_SHELL_COPILOT: "/nowhere/copilot" }, 1, /GOAL_SHELL_COPILOT/],
  [ANSWER_GOAL, { GOAL_SHELL_HOME: "answer.txt/state" }, 1, /Cannot write to .*GOAL_SHELL_HOME/],
  [[...ANSWER_GOAL, "--no-such-flag"], {}, 1, /--no-such-flag[\s\S]*before it showed its prompt/],
])("%j with %j names the fault, spends nothing and leaves the terminal intact", async (args, env, code, message) => {
  const sandbox = createSandbox({ ...ANSWER_PROJECT, "broken/.goal-shellrc.yaml": "maxTime: 2 fortnights" });
  const { requests } = await sandbox.startModel(inOrder([]));
  const app = new App(sandbox, args, { env, cols: 300 });
  expect([await app.exited, app.text()]).toEqual([code, expect.stringMatching(message)]);
  expect(app.text()).not.toMatch(/\n +at /);
  expect(app.modes).toEqual(app.untouchedModes);
  expect(requests).toEqual([]);
});

test("a notification cannot be broken out of, follows the config, and gets through tmux", () => {
  const sent = (wanted, env) => {
    let bytes = "";
    new Notifier(wanted, env, (sequence) => {
      bytes += sequence;
    }).call("Blocked; a\x07\x1b]52;c;eA==\x07\nb");
    return bytes;
  };
  expect(sent({ osc: true }, {})).toBe("\x1b]9;goal-shell: Blocked, a b\x1b\\");
  expect(sent({ osc: true }, { TERM: "foot" })).toBe("\x1b]777;notify;goal-shell;Blocked, a b\x1b\\");
  expect(sent({ osc: true }, { TMUX: "x" })).toBe("\x1bPtmux;\x1b\x1b]9;goal-shell: Blocked, a b\x1b\x1b\\\x1b\\");
  expect(sent({ bell: true }, {})).toBe("\x07");
});
