import { expect } from "vitest";
import { ALLOW_ALL } from "../support/goals";
import type { Sandbox } from "../support/sandbox";
import { bash, goalTool, inOrder, never, say } from "../support/script";

const LIST = ["a", "b", "c"].map((name) => `- [ ] Make ${name}\n  - check: \`test -f ${name}\`\n`).join("");
export const RUN_NIGHT = ["backlog", "run", "night.md", "--accept-checks", "--json", "--", ...ALLOW_ALL];

/** The replies that do one item, at a credit each. */
export const making = (name: string) =>
  [bash(`touch ${name}`), goalTool("finish", { summary: `Made ${name}.` }), say("Done.")].map((step) => ({
    ...step,
    credits: 1,
  }));

/** A backlog of three items is stopped when the first has landed and the second is half done. */
export async function halfANight(sandbox: Sandbox) {
  sandbox.write("night.md", LIST);
  sandbox.git("add", "night.md");
  sandbox.git("commit", "-m", "Add the list");
  const stop = () => sandbox.goalctl(["backlog", "stop"]).then(never);
  await sandbox.startModel(inOrder([...making("a"), making("half")[0], stop]));
  const { exitCode, stderr } = await sandbox.goalctl(RUN_NIGHT);
  expect(exitCode, String(stderr)).toBe(130);
}
