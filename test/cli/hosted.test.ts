import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { callGoal } from "../../src/integrations/requests/goal-service";
import { Journal } from "../../src/store/journal";
import { claimGoal } from "../../src/store/owner";
import { ANSWER_CHECK, ANSWER_PROJECT, scribble, startRun } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { inOrder, never, say } from "../support/script";
import { until } from "../support/until";
import { CLAIM, project } from "./harness";

test("the person watches, changes and pauses a running goal, which a stranger cannot reach; its passes are logged", async () => {
  const sandbox = createSandbox(ANSWER_PROJECT);
  const model = await sandbox.startModel(inOrder([{ ...scribble(1), credits: 1.5 }, say("Stopping early.")], never));
  const { result } = startRun(sandbox, ["Make the answer 42", ...ANSWER_CHECK]);
  await until(() => model.requests.length === 3);
  const watch = sandbox.goalctl(["status", "--watch", "--json"]);
  let watched = "";
  watch.stdout?.on("data", (chunk) => {
    watched += chunk;
  });
  await until(() => watched.endsWith("\n"));

  const { id } = JSON.parse(watched.split("\n")[0] ?? "").goal;
  expect((await sandbox.goalctl(["status"])).stdout).toContain(`Goal ID: ${id}\nStatus: active`);
  const stranger = {
    actor: "agent",
    cwd: sandbox.dir,
    env: { ...sandbox.env, COPILOT_AGENT_SESSION_ID: "other" },
  } as const;
  expect(await callGoal({ ...stranger, id, verb: "status" })).toMatchObject({ goal: null });
  expect((await sandbox.goalctl(["set", "max-passes", "7"])).stdout).toBe("Changed.\nmaxPasses: 7");
  expect((await sandbox.goalctl(["pause"])).exitCode).toBe(0);
  expect(await result).toMatchObject({ exitCode: 130, goal: { settings: { maxPasses: 7 } } });
  const { exitCode, stdout } = await watch;
  expect([exitCode, JSON.parse(String(stdout).split("\n").at(-1) ?? "").goal.status]).toEqual([130, "paused"]);

  expect((await sandbox.goalctl(["log"])).stdout).toMatch(/pass 1 +1\.5 credits +stopped early.*\n.*pass 2 /);
  expect((await sandbox.goalctl(["diff", "--pass", "1", "--name-status"])).stdout).toBe("added    scratch.txt");
});

test("a request that a new host overtakes is sent on to that host", async () => {
  const { sandbox, open } = project();
  const { id } = await open("--session-id", "main");
  const socket = join(sandbox.root, "host");
  const host = createServer(async (request, response) => {
    const { verb, goalId } = JSON.parse(await text(request));
    response.end(JSON.stringify({ ok: true, text: `${verb} ${goalId}`, goal: null, action: verb }));
  }).listen(socket);
  sandbox.onCleanUp(() => host.close());
  const takeOver = () => {
    const journal = Journal.open(sandbox.goalHome, id);
    const claim = claimGoal(journal.dir, { socket });
    journal.hold();
    sandbox.onCleanUp(() => [journal.release(), claim.release()]);
  };
  const call = { actor: "agent", sessionId: "main", cwd: sandbox.dir, env: sandbox.env, onProgress: takeOver } as const;
  expect(await callGoal({ ...call, verb: "finish", input: { summary: CLAIM[1] } })).toMatchObject({
    ok: true,
    text: `finish ${id}`,
  });
});
