// Runs a backlog on real git and the real engine. Shell commands play the agent, so no Copilot is started.

import { execSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createCopilot } from "../../src/agent/copilot/copilot";
import { backlogsOf } from "../../src/backlog/journal";
import { parseList } from "../../src/backlog/lists/read-list";
import { runBacklog } from "../../src/backlog/run-backlog";
import { stopFor } from "../../src/goal/causes";
import { ownGoal } from "../../src/runner/host/ownership";
import { until } from "../support/until";

export const BRANCH = "goals/night";

/** An item that is proved by the file of its name. */
export const itemFor = (name, ...more) => [`- [ ] ${name}`, `check: \`test -f ${name}\``, ...more].join("\n  - ");

/** `play` does an item's work, and the goal is then claimed unless it was stopped. By default it makes the file. */
export function runPlayed({ dir, env }, list, { play = ({ sh, title }) => sh(`touch ${title}`), ...more } = {}) {
  return runBacklog({
    ...{ root: dir, branch: BRANCH, acceptChecks: true, command: "goalctl backlog run night.md" },
    list: parseList([list].flat().join("\n"), "night.md"),
    options: { inspector: "never" },
    agent: createCopilot(env, []),
    signal: new AbortController().signal,
    runItem: (run) => playItem(run, play),
    ...more,
  });
}

/** For `jobs: 2`: both start from the same files, and `b` ends once `a` has landed. `again` plays `b` if it comes back. */
export function sideBySide({ goalHome, dir }, commands, again = () => {}) {
  let hasStarted = false;
  return async (played) => {
    const { title, sh } = played;
    if (title === "b" && hasStarted) return again(played);
    hasStarted ||= title === "b";
    await until(() => (title === "a" ? hasStarted : backlogsOf(goalHome, dir)[0].backlog.landed.length === 1));
    sh(commands[title]);
  };
}

async function playItem({ goalId, agent, cwd, signal, onEngine }, play) {
  const { engine, release } = await ownGoal(goalId, agent);
  const { goal } = engine;
  const stop = (cause, detail = "so it is") => engine.stop(stopFor(cause, detail));
  signal.addEventListener("abort", () => stop("interrupted", signal.reason));
  try {
    onEngine(engine);
    await engine.person.resumeIfPossible();
    await engine.evidence.prepare();
    if (goal.status !== "active") return;
    const claim = await play({
      ...{ engine, goal, cwd, signal, stop, title: goal.objective.split("\n")[0] },
      sh: (command) => void execSync(command, { cwd, env: agent.env }),
      spend: (credits) => engine.spending.add({ key: randomUUID(), credits, tokens: 1, source: "main" }),
    });
    if (goal.status !== "active") return;
    const look = { name: "bash", role: "shell", path: null, command: "ls", args: "ls" };
    engine.calls.observe(look, { ok: true, denied: false, exitCode: 0, output: "" });
    const input = {
      summary: `Made the file ${goal.objective}`,
      requirementCoverage: goal.requirements.map(({ id }) => `${id}: the new file shows that it holds`),
      doneSoFar: [...goal.items.keys()],
      ...(claim?.summary && { summary: claim.summary }),
    };
    const reply = await engine.handle({ verb: "finish", actor: "agent", via: "tool", input }, false);
    if (goal.status === "active") stop("no-progress", reply.error ?? reply.text);
  } finally {
    release();
  }
}
