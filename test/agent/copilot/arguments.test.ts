import { expect, test } from "vitest";
import { readCopilotArgs, splitArgs, takesValue, withoutFlags } from "../../../src/agent/copilot/arguments";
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

test.each([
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
