import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { goalctl } from "../../src/cli/goalctl";
import { ANSWER_CHECK, ANSWER_PROJECT } from "../support/goals";
import { createSandbox, type Sandbox } from "../support/sandbox";

export const CLAIM = ["--summary", "Set the answer to 42.", "--inspection", "Read answer.txt and check.sh"];

/** A project, with `goalctl` run in this process. No Copilot can be found, so no Inspector can start. */
export function project(files: Record<string, string> = {}, options = {}) {
  const sandbox = createSandbox({ ...ANSWER_PROJECT, ...files }, options);
  sandbox.env.GOAL_SHELL_COPILOT = join(sandbox.root, "no-copilot");
  const as = (env: Record<string, string>) => commandFor(sandbox, env);
  const person = as({});
  return {
    sandbox,
    person,
    as,
    /** The main agent of a session, which has a folder among Copilot's. */
    agent(session: string) {
      mkdirSync(join(sandbox.copilotHome, "session-state", session), { recursive: true });
      return as({ COPILOT_CLI: "1", COPILOT_AGENT_SESSION_ID: session });
    },
    subagent: as({ COPILOT_CLI: "1", COPILOT_AGENT_SESSION_ID: "a-subagent" }),
    open: async (...args: string[]) => (await person.json("open", "Make the answer 42", ...ANSWER_CHECK, ...args)).goal,
    goal: async () => (await person.json("status")).goal,
    fix: () => sandbox.write("answer.txt", "42\n"),
    journal: (id: string) => join(sandbox.goalHome, "goals", id, "journal.jsonl"),
  };
}

/** Every file under a folder, with its content. */
export function contentsOf(folder: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, "latin1")]));
}

export function commandFor(sandbox: Sandbox, env: Record<string, string>) {
  const run = async (...args: string[]) => {
    const output = { stdout: "", stderr: "" };
    const spies = (["stdout", "stderr"] as const).map((name) =>
      vi.spyOn(process[name], "write").mockImplementation((text) => {
        output[name] += text;
        return true;
      }),
    );
    try {
      const exitCode = await goalctl(args, { ...sandbox.env, GOAL_SYSTEM_CWD: sandbox.dir, ...env });
      return { exitCode, ...output };
    } finally {
      for (const spy of spies) spy.mockRestore();
    }
  };
  const json = async (verb: string, ...args: string[]) => {
    const { stdout, ...rest } = await run(verb, "--json", ...args);
    return { ...rest, ...JSON.parse(stdout) };
  };
  return Object.assign(run, { json });
}
