import { spawnSync } from "node:child_process";
import { expect } from "vitest";
import { ANSWER_CHECK, ANSWER_PROJECT } from "../support/goals";
import { createSandbox, GOALCTL, type Sandbox } from "../support/sandbox";
import { Contender, OBJECTIVE } from "./contenders";
import { interleave, measure, ratio, rounds, timed } from "./measure";

measure("goalctl status, against node -e 0", async (report) => {
  const stored = createSandbox(ANSWER_PROJECT);
  await stored.goalctl(["open", OBJECTIVE, ...ANSWER_CHECK]);
  const hosted = (await Contender.idle("goal")).sandbox;
  const node = ({ dir, env }: Sandbox, ...args: string[]) =>
    spawnSync(process.execPath, args, { cwd: dir, env }).stdout;
  const status = (sandbox: Sandbox) => () =>
    timed(() => expect(String(node(sandbox, GOALCTL, "status"))).toContain(OBJECTIVE));
  const times = await interleave(rounds(100), {
    empty: () => timed(() => node(stored, "-e", "0")),
    stored: status(stored),
    hosted: status(hosted),
  });
  report(ratio("a stored goal", times.stored, times.empty, { atMost: 2 }));
  report(ratio("a goal that a shell is running", times.hosted, times.empty, { atMost: 2 }));
});
