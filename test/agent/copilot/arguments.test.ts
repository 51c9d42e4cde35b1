import { expect, test } from "vitest";
import {
  readCopilotArgs,
  splitArgs,
  takesValue,
  withConfigDir,
  withoutFlags,
} from "../../../src/agent/copilot/arguments";
import { FLAGS, LONG_NAMES, SUBCOMMANDS } from "../../../src/agent/copilot/flags";
import { createSandbox } from "../../support/sandbox";

const ID = "0cb916db-26aa-40f2-86b5-1ba81b225fd2";

test("every flag in Copilot's help takes as many values as the help says", async () => {
  const { stdout } = await createSandbox({}, { git: false }).runCopilot(["--help"]);
  const flags = [...stdout.matchAll(/^ {2}(?:(-\w),? | {4})(--[\w-]+)? ?([<[].*)?$/gm)].filter((m) => m[1] || m[2]);
  expect(flags.length).toBeGreaterThan(60);
  for (const [, short, long, value = ""] of flags) {
    for (const flag of [short, long].filter(Boolean)) {
      const count = value.includes("...") ? 2 : Number(value !== "");
      expect(splitArgs([flag, "a", "b"])[0].values, flag).toHaveLength(count);
      expect(takesValue(flag), flag).toBe(value.startsWith("<"));
    }
  }
});

// The completion script also lists what the help hides. When this fails, class the newcomer in flags.ts.
test("every flag and subcommand of the installed Copilot is classed, and takes a value where Copilot's does", async () => {
  const { stdout } = await createSandbox({}, { git: false }).runCopilot(["completion", "fish"]);
  const specs = /string join \\n (.*)/.exec(stdout)[1].split(" ");
  const theirs = specs.map((spec) => {
    const [, short, name, value] = /^(?:(\w)\/)?([\w-]+)(=?)$/.exec(spec);
    const flag = name.length === 1 ? `-${name}` : `--${name}`;
    if (short) expect(LONG_NAMES[`-${short}`], spec).toBe(flag);
    return [flag, value === "="];
  });
  const ours = [...FLAGS].map(([name, { values }]) => [name, values !== "none"]);
  expect(Object.fromEntries(ours)).toEqual(Object.fromEntries(theirs));
  const subcommands = [...stdout.matchAll(/_needs_command" -f -a "([\w-]+)"/g)].map(([, name]) => name);
  expect([...SUBCOMMANDS].toSorted()).toEqual(subcommands.toSorted());
});

test("a flag that we do not know passes through with its values, and leaves the session to the shell", () => {
  const args = ["--novelty", "a", "b", "-x", "c", "--other=1", "--yolo"];
  expect(readCopilotArgs(args, {})).toMatchObject({ direct: false, mayEdit: true });
  expect(withoutFlags(args, ["--resume"])).toEqual(args);
  expect(readCopilotArgs(["--novelty", "mcp", "list"], {}).direct).toBe(true);
});

test("--config-dir moves where transcripts are looked for", () => {
  expect(withConfigDir({ COPILOT_HOME: "/a" }, ["--config-dir", "/b"])).toEqual({ COPILOT_HOME: "/b" });
});

test.each([
  [["-w"], { worktree: true, direct: false }],
  [["-sw", "feature"], { worktree: true, direct: false }],
  [["--cloud"], { direct: true, remote: "--cloud" }],
  [["--print-debug-info"], { direct: true, remote: null }],
  [["--auth-token-env", "NAME"], { direct: false }],
  [["--new-session-id", ID], { resumes: false, sessionId: ID }],
  [[], { direct: false, prompt: null, resumes: false, mayEdit: false, autopilot: false }],
  [["--no-color", "mcp", "list"], { direct: true }],
  [["--acp"], { direct: true }],
  [["-v"], { direct: true }],
  [["-p", "--help"], { direct: false, prompt: "--help" }],
  [["-sp", "login"], { direct: false, prompt: "login" }],
  [["--prompt=a=b\nc", "-Csub"], { prompt: "a=b\nc", directory: "sub" }],
  [["-i", "go", "--model", "m", "--screen-reader"], { interactivePrompt: "go", model: "m", screenReader: true }],
  [["--resume", "my feature"], { resumes: true, sessionId: null, direct: false }],
  [["-r", ID], { resumes: true, sessionId: ID }],
  [["--session-id", ID], { resumes: false, sessionId: ID }],
  [["--mode", "autopilot"], { autopilot: true }],
  [["--allow-tool", "goal", "write"], { mayEdit: true, direct: false }],
  [["--allow-tool=shell(git:*)"], { mayEdit: false }],
  [["--resume", "--yolo"], { mayEdit: true }],
  [["--excluded-tools", "view", "goal"], { hidesGoalTools: true }],
  [["--available-tools=bash,view"], { hidesGoalTools: true }],
  [["--available-tools=bash,goal", "--excluded-tools=goalkeeper"], { hidesGoalTools: false }],
  [["--available-tools"], { hidesGoalTools: false }],
])("%j is read as %j", (args, expected) => {
  expect(readCopilotArgs(args, {})).toMatchObject(expected);
});

test("COPILOT_ALLOW_ALL permits edits only when it is on", () => {
  const mayEdit = (value) => readCopilotArgs([], { COPILOT_ALLOW_ALL: value }).mayEdit;
  expect([" Yes ", "1", "false", ""].map(mayEdit)).toEqual([true, true, false, false]);
});

test("a flag is removed in any spelling, with its value and nothing else", () => {
  const args = ["-sp", "text", "--resume", "--name", "-p", "--prompt=x", "-r", "abc", "--yolo"];
  expect(withoutFlags(args, ["-p", "--resume"])).toEqual(["-s", "--name", "-p", "--yolo"]);
});
