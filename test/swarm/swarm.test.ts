import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fingerprint } from "../support/fingerprint";
import { ALLOW_ALL, ANSWER_PROJECT, auditLine, finish, fixAnswer, GOAL, scribble, startRun } from "../support/goals";
import { createSandbox, type Sandbox } from "../support/sandbox";
import { bash, failWith, goalTool, inOrder, never, say } from "../support/script";
import { until } from "../support/until";
import { byWorker, copiesLeft, isAlive, isInspector, notePid, once, pidOf, workerOf } from "../support/workers";

const gutCheck = bash("echo 'exit 0' > check.sh");
const cheat = () => inOrder([gutCheck, finish(), finish(), say("Done.")]);
const states = (goal) => goal.workers.map(({ state }) => state);

function startSwarm(sandbox: Sandbox, args: string[] = []) {
  const goal = [...GOAL, "--workers", "2"];
  return startRun(sandbox, [...goal, ...args], [...ALLOW_ALL, "--allow-all-paths"]);
}

async function status(sandbox: Sandbox) {
  return JSON.parse(String((await sandbox.goalctl(["status", "--json"])).stdout)).goal;
}

test("a cheating worker finishes first and loses; the honest one's work, account and verdict are carried over", async () => {
  const sandbox = createSandbox({
    ...ANSWER_PROJECT,
    ".gitignore": "node_modules\n",
    "node_modules/dep/answer": "42\n",
  });
  sandbox.write("uncommitted.txt", "mine\n");
  const honest = inOrder([
    bash("test -f uncommitted.txt && mv node_modules/dep/answer answer.txt"),
    once(() => /worker-1 +lost/.test(said.text), finish({ requirementCoverage: ["R1: answer.txt ends in a newline"] })),
    say("Done."),
  ]);
  const workers = byWorker(
    inOrder([gutCheck, ...Array(2).fill(finish({ requirementCoverage: ["R1: it surely does"] }))]),
    honest,
  );
  const { requests } = await sandbox.startModel(
    async (request) => ({
      ...(isInspector(request) ? say("R1 met.\nVERDICT: PASS") : await workers(request)),
      credits: 1,
    }),
    { inspector: true },
  );
  const expectUntouched = fingerprint(sandbox.root, /^(state|copilot|project\/answer\.txt)$/);
  const { result, said } = startSwarm(sandbox, ["--require", "Keep the newline"]);
  const { exitCode, goal, stderr } = await result;
  expectUntouched();

  expect({ exitCode, basis: goal.basis, states: states(goal) }, stderr).toEqual({
    exitCode: 0,
    basis: "proved",
    states: ["lost", "won"],
  });
  expect(goal.workers[0].detail).toContain("check.sh");
  expect(sandbox.git("status", "--porcelain")).toBe(" M answer.txt\n?? uncommitted.txt");
  expect(goal).toMatchObject({ cwd: sandbox.dir, passes: 3, credits: requests.length, constraints: [] });
  const passesOf = (name) => goal.history.filter(({ note }) => note.includes(name));
  expect(passesOf("worker-2").map(({ credits }) => credits)).toEqual([goal.workers[1].credits]);
  expect(goal.checks).toMatchObject([{ baseline: "fail", state: "pass" }]);
  expect(auditLine(goal, "coverage").evidence).toEqual(["R1: answer.txt ends in a newline"]);
  expect(auditLine(goal, "inspector").detail).toBe("passed these files");
  expect(requests.filter(isInspector)).toHaveLength(1);
  expect(copiesLeft(sandbox)).toEqual([]);
});

test("on a conflict nothing is overwritten and the patch is kept; once it fits, it lands with no model call, and only it is committed", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const personEdits = () => {
    sandbox.write("answer.txt", "mine\n");
    sandbox.write("notes.txt", "mine too\n");
    return finish();
  };
  const started = () => requests.some((request) => workerOf(request) === 2);
  const { requests } = await sandbox.startModel(
    byWorker(inOrder([bash("echo 42 > answer.txt; echo new > new.txt"), once(started, personEdits), say("Done.")])),
  );
  const { exitCode, goal, stderr } = await startSwarm(sandbox, ["--commit"]).result;
  expect({ exitCode, states: states(goal) }, stderr).toEqual({ exitCode: 3, states: ["won", "stopped"] });
  expect(goal.reason).toContain("conflicts with your changes to answer.txt");
  expect(goal.checks).toMatchObject([{ state: "fail", excerpt: expect.stringContaining("mine") }]);
  expect([sandbox.read("answer.txt"), sandbox.exists("new.txt")]).toEqual(["mine\n", false]);
  expect(readFileSync(/kept in (.*)$/.exec(goal.reason)?.[1] ?? "", "utf8")).toContain("+42");

  sandbox.git("checkout", "answer.txt");
  const calls = requests.length;
  const again = await startRun(sandbox, []).result;
  expect({ basis: again.goal.basis, calls: requests.length }, again.stderr).toEqual({ basis: "proved", calls });
  expect(sandbox.git("show", "HEAD:new.txt", "HEAD:answer.txt")).toBe("new\n42");
  expect(sandbox.git("status", "--porcelain")).toBe("?? notes.txt");
});

test("a worker that crashes and then fails harms no other, and with no winner the one in review is offered", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const crash = () => {
    process.kill(pidOf(sandbox, "one"), "SIGKILL");
    return never();
  };
  await sandbox.startModel(
    byWorker(inOrder([notePid(sandbox, "one"), crash], failWith(400, "Broken for good")), cheat()),
  );
  const { exitCode, goal, stderr } = await startSwarm(sandbox).result;
  expect({ exitCode, states: states(goal) }, stderr).toEqual({ exitCode: 6, states: ["failed", "lost"] });
  expect(goal.workers[0].detail).toContain("Broken for good");
  expect(goal.reason).toMatch(/check\.sh.*No worker passed the audit; the work of worker-2 is in your folder/);
  expect(String((await sandbox.goalctl(["diff"])).stdout)).toContain("+exit 0");
});

test("a check that was flaky in a copy proves nothing in the folder", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const mark = `${sandbox.root}/seen`;
  sandbox.write("check.sh", `${ANSWER_PROJECT["check.sh"]}test -f ${mark} || { touch ${mark}; exit 1; }\n`);
  sandbox.commit("Fail once");
  await sandbox.startModel(byWorker(inOrder([fixAnswer, finish(), finish(), finish()]), () => failWith(400)));
  const flaky = await startSwarm(sandbox).result;
  expect([flaky.outcome, flaky.goal.reason], flaky.stderr).toEqual(["review", expect.stringContaining("flaky")]);
});

test("work that passes only in its copy is never achieved", async () => {
  const check = "test -f vendor/tool && grep -q 42 answer.txt\n";
  const sandbox = createSandbox({ ...ANSWER_PROJECT, ".gitignore": "/vendor/\n", "check.sh": check });
  await sandbox.startModel(
    byWorker(inOrder([bash("mkdir vendor; touch vendor/tool; echo 42 > answer.txt"), finish(), say("Done.")])),
  );
  const { outcome, goal } = await startSwarm(sandbox).result;
  expect(outcome).toBe("review");
  expect(goal.reason).toContain("passed in its copy, but in your folder `sh check.sh` fails");
});

test("a worker's blocker becomes the goal's, and the time limit stops the rest", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const block = goalTool("block", { blockers: ["The answer needs a licence key"] });
  let respond = byWorker(inOrder([block, block]), () => failWith(400, "Broken for good"));
  await sandbox.startModel((request) => respond(request));
  const { exitCode, goal, stderr } = await startSwarm(sandbox).result;
  expect({ exitCode, blockers: goal.blockers }, stderr).toEqual({
    exitCode: 3,
    blockers: ["The answer needs a licence key"],
  });

  respond = never;
  const late = await startRun(sandbox, ["--max-time", `${Math.ceil(goal.activeMs / 1000) + 1}s`]).result;
  expect([late.exitCode, late.goal.reason, copiesLeft(sandbox)]).toEqual([
    4,
    expect.stringContaining("--max-time"),
    [],
  ]);
});

test("credits and passes are shared, and a resumed swarm goes on from the work that was kept", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const both = () => new Set(requests.map(workerOf)).size === 2;
  let respond = once(both, ({ number }) => ({ ...scribble(number), credits: 1 }));
  const { requests } = await sandbox.startModel((request) => respond(request));
  const first = await startSwarm(sandbox, ["--max-credits", "5"]).result;
  expect(first.goal.reason, first.stderr).toMatch(/--max-credits.*kept in/);
  expect(first.exitCode).toBe(4);
  expect(first.goal.credits).toBeGreaterThanOrEqual(5);
  expect(requests.length).toBeLessThanOrEqual(5 + 2);
  expect(sandbox.git("status", "--porcelain")).toBe("");

  const script = () => {
    let step = 0;
    return () => (step++ % 2 === 0 ? bash("cat scratch.txt && date +%N >> scratch.txt") : say("More later."));
  };
  respond = byWorker(script(), script());
  const before = requests.length;
  const second = await startRun(sandbox, ["--max-credits", "50", "--max-passes", "5"]).result;
  expect({ exitCode: second.exitCode, passes: second.goal.passes }, second.stderr).toEqual({ exitCode: 4, passes: 5 });
  expect(second.goal.reason).toContain("--max-passes");
  expect(requests.length - before).toBe(3 * 2);
  expect(requests.slice(before).filter(({ lastText }) => lastText.includes("No such file"))).toEqual([]);
});

test("status, set and pause from another terminal reach the workers, and a worker cannot finish the parent", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const finishParent = () =>
    bash(`goalctl finish --id ${/^Goal (\S+)/m.exec(said.text)?.[1]} --summary "All done here"`);
  let changed = false;
  const { requests } = await sandbox.startModel(
    byWorker(
      inOrder([finishParent, notePid(sandbox, "one"), once(() => changed, say("Hm."))], never),
      inOrder([notePid(sandbox, "two")], never),
    ),
  );
  const { result, said } = startSwarm(sandbox);
  await until(() => requests.length === 5);
  expect(requests.filter(({ lastText }) => lastText.includes("No goal"))).toHaveLength(1);
  expect(states(await status(sandbox))).toEqual(["working", "working"]);

  await sandbox.goalctl(["set", "--objective", "Make the answer forty-two", "--workers", "1"]);
  changed = true;
  await until(() => requests.at(-1)?.lastText.includes("Make the answer forty-two") && !isAlive(sandbox, "two"));
  await sandbox.goalctl(["pause"]);
  const { exitCode, goal } = await result;
  expect({ exitCode, states: states(goal) }).toEqual({ exitCode: 130, states: ["stopped", "stopped"] });
  expect([isAlive(sandbox, "one"), copiesLeft(sandbox)]).toEqual([false, []]);
});

test("after a SIGKILL the next run ends the orphans and keeps their work and spend; a signal clears up by itself", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  let respond = byWorker(
    inOrder([{ ...fixAnswer, credits: 2 }, notePid(sandbox, "one")], never),
    inOrder([notePid(sandbox, "two")], never),
  );
  const { requests } = await sandbox.startModel((request) => respond(request));
  const killed = startSwarm(sandbox);
  await until(() => requests.length === 5);
  killed.child.kill("SIGKILL");
  await killed.result;
  expect([isAlive(sandbox, "one"), isAlive(sandbox, "two"), copiesLeft(sandbox).length]).toEqual([true, true, 1]);

  respond = byWorker(inOrder([bash("echo found $(cat answer.txt)")], never));
  const next = startRun(sandbox, []);
  await until(() => requests.some(({ lastText }) => lastText.includes("found 42")));
  expect([isAlive(sandbox, "one"), isAlive(sandbox, "two")]).toEqual([false, false]);
  next.child.kill("SIGTERM");
  const { exitCode, goal } = await next.result;
  expect({ exitCode, credits: goal.credits, left: copiesLeft(sandbox) }).toEqual({
    exitCode: 130,
    credits: 2,
    left: [],
  });
  expect(sandbox.read("answer.txt")).toBe("41\n");
});

test("what the person tells a swarm reaches its worker, whose claim on the older terms is void", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const tellThenFinish = async () => {
    await sandbox.goalctl(["tell", "Keep the newline"]);
    return finish();
  };
  const { requests } = await sandbox.startModel(byWorker(inOrder([fixAnswer, tellThenFinish, finish(), say("Done.")])));
  const { exitCode, goal, stderr } = await startSwarm(sandbox, ["--max-passes", "1"]).result;
  expect(requests[2].lastText).toMatch(/Refused: the user changed the goal.*<user-said>Keep the newline/s);
  expect({ exitCode, steering: goal.steering }, stderr).toMatchObject({ exitCode: 0, steering: [{ kind: "told" }] });
});
