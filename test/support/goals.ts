import type { Respond } from "../../src/demo/scripted-model";
import { createSandbox, type Sandbox } from "./sandbox";
import { bash, goalTool, say } from "./script";

/** A project whose check is red until `answer.txt` holds 42. A shell check keeps each pass quick. */
export const ANSWER_PROJECT = {
  "answer.txt": "41\n",
  "check.sh": 'test "$(cat answer.txt)" = 42 || { echo "expected 42, got $(cat answer.txt)"; exit 1; }\n',
};
export const ANSWER_CHECK = ["--check", "sh check.sh"];
export const GOAL = ["Make the answer 42", ...ANSWER_CHECK];

/** A feature with its test, for a project whose check is green before and after. */
export const TWICE = {
  "lib.js": "exports.twice = (n) => n * 2;\n",
  "lib.test.js": 'require("node:test")("twice", () => require("node:assert").equal(require("./lib").twice(4), 8));\n',
};
export const TWICE_CHECK = ["--check", "node --test"];

export const fixAnswer = bash("echo 42 > answer.txt");
export const finish = (args: object = {}) => goalTool("finish", { summary: "Set the answer to 42.", ...args });
/** An edit that is progress and fixes nothing. */
export const scribble = (n: number) => bash(`echo ${n} > scratch.txt`);

/** Early stops that each follow some progress. The edit is made directly, which halves Copilot's work. */
export const earlyStops = (count: number, sandboxOf: () => Sandbox): Respond[] =>
  Array.from({ length: count }, (_, n) => () => {
    sandboxOf().write("scratch.txt", `${n}`);
    return say("That should do.");
  });

export const ALLOW_ALL = ["--allow-all-tools"];

/** Starts `goalctl run --json` on the real Copilot CLI. `said.text` is its progress so far. */
export function startRun(sandbox: Sandbox, args: string[], copilotArgs = ALLOW_ALL) {
  const child = sandbox.goalctl(["run", "--json", ...args, "--", ...copilotArgs]);
  const result = child.then(({ exitCode, stdout, stderr }) => ({
    exitCode,
    stderr: String(stderr),
    ...JSON.parse(String(stdout) || "{}"),
  }));
  const said = { text: "" };
  child.stderr?.on("data", (chunk) => {
    said.text += chunk;
  });
  return { child, result, said };
}

export async function runAnswerGoal(
  respond: Respond,
  { args = [] as string[], copilotArgs = ALLOW_ALL, files = {}, git = true } = {},
) {
  const sandbox = createSandbox({ ...ANSWER_PROJECT, ...files }, { git });
  const model = await sandbox.startModel(respond);
  const result = await startRun(sandbox, [...GOAL, ...args], copilotArgs).result;
  return { ...result, sandbox, model, requests: model.requests };
}

export const HOOKS_OFF = { ".github/copilot/settings.json": '{"disableAllHooks":true}' };

export const auditLine = (goal, line: string) => goal.audit.find((entry) => entry.line === line);
