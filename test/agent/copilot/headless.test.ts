import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { expect, test } from "vitest";
import { sessionFolder } from "../../../src/agent/copilot/environment";
import { explainExit } from "../../../src/agent/copilot/exit";
import { READ_ONLY_ARGS, startTurn } from "../../../src/agent/copilot/headless";
import { readTodos } from "../../../src/agent/copilot/todos";
import { Transcript, transcriptPath } from "../../../src/agent/copilot/transcript";
import { createSandbox } from "../../support/sandbox";
import { bash, failWith, inOrder, say, task, tool } from "../../support/script";
import { until } from "../../support/until";

async function session(respond) {
  const box = createSandbox({}, { git: false });
  const model = await box.startModel(respond);
  const sessionId = randomUUID();
  const transcript = new Transcript(transcriptPath(box.env, sessionId), { from: "end" });
  function start(args, options = {}) {
    const { copilot, dir: cwd, env } = box;
    const turn = startTurn({ copilot, cwd, env, args, sessionId, prompt: "Go", ...options });
    box.onCleanUp(turn.stop);
    return turn;
  }
  return { box, model, sessionId, transcript, start };
}

const ofKind = (activities, kind) => activities.filter((activity) => activity.kind === kind);

test("a real turn's calls, denials, jobs, spend and todos are all seen", async () => {
  const { box, sessionId, transcript, start } = await session(
    inOrder([
      { ...bash("exit 3"), credits: 1.5 },
      bash("touch x"),
      bash("sleep 60", { mode: "async", shellId: "job" }),
      tool("stop_bash", { shellId: "job" }),
      tool("sql", { description: "Plan", query: "INSERT INTO todos (id, title, status) VALUES ('a', 'One', 'done')" }),
      task("Look around"),
      { ...say("Looked."), credits: 2 },
      say("Finished."),
    ]),
  );
  const result = await start(["--yolo", "--deny-tool=shell(touch)", "--continue", "-p", "dropped"]).done;
  const seen = await transcript.read();

  expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Finished.") });
  expect(ofKind(seen, "prompt")).toMatchObject([{ text: "Go", source: "user", subagent: false }, { subagent: true }]);
  expect(ofKind(seen, "tool-end").slice(0, 2)).toMatchObject([
    { ok: true, denied: false, exitCode: 3 },
    { ok: false, denied: true, exitCode: null },
  ]);
  const job = ofKind(seen, "background").filter(({ key }) => key === "shell:job");
  expect(job.map(({ running }) => running)).toEqual([true, false]);
  expect(ofKind(seen, "usage").map(({ credits }) => credits)).toEqual([1.5, null, null, null, null, null, 2, null]);
  expect(ofKind(seen, "message").filter(({ final }) => final)).toMatchObject([
    { text: "Looked.", subagent: true },
    { text: "Finished.", subagent: false },
  ]);
  expect(seen.at(-1).kind).toBe("shutdown");

  const files = readdirSync(sessionFolder(box.env, sessionId));
  expect(await readTodos(box.env, sessionId)).toEqual([{ id: "a", title: "One", status: "done" }]);
  expect(readdirSync(sessionFolder(box.env, sessionId))).toEqual(files);
  expect(await readTodos(box.env, randomUUID())).toEqual([]);
});

test("stop ends the agent's shell, and the next turn carries the session on", async () => {
  const { box, model, transcript, start } = await session(
    inOrder([bash("echo $$ > pid; sleep 60"), failWith(429, "slow down")]),
  );
  const turn = start(["--yolo"], { prompt: "First" });
  const shell = await until(() => Number(box.read("pid")));
  await turn.stop();
  expect(ofKind(await transcript.read(), "abort")).toHaveLength(1);
  await until(async () => !/^[^Z]/.test((await box.run("ps", ["-o", "stat=", "-p", `${shell}`])).stdout));

  const result = await start(["--yolo", ...READ_ONLY_ARGS]).done;
  expect(JSON.stringify(model.requests[1].body.messages)).toContain("First");
  expect(model.requests[1].toolNames.toSorted()).toEqual(["glob", "grep", "view"]);
  expect(ofKind(await transcript.read(), "failure")).toMatchObject([{ cause: "outage", message: "429 slow down" }]);
  expect(explainExit(result)).toEqual({ cause: "outage", message: "Copilot exited with code 1: 429 slow down" });
});

test("a reply that a reasoning model gives in two pieces is read whole", async () => {
  const output = ["Done.\nGOAL_STATUS: achieved", "GOAL_REASON: ok"].flatMap((text, n) => [
    { type: "reasoning", id: `r${n}`, summary: [{ type: "summary_text", text: "Hm." }], encrypted_content: "x" },
    { type: "message", id: `m${n}`, role: "assistant", status: "completed", content: [{ type: "output_text", text }] },
  ]);
  const response = { id: "call", object: "response", model: "gpt-4.1", status: "completed", output };
  const server = createServer((request, reply) => {
    request.resume();
    reply.writeHead(200, { "content-type": "text/event-stream" });
    reply.end(`event: response.completed\ndata: ${JSON.stringify({ type: "response.completed", response })}\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { box, transcript, start } = await session(inOrder([]));
  box.onCleanUp(() => server.close());
  box.env.COPILOT_PROVIDER_BASE_URL = `http://127.0.0.1:${server.address().port}/v1`;
  box.env.COPILOT_PROVIDER_WIRE_API = "responses";
  await start([]).done;
  expect(ofKind(await transcript.read(), "message").map(({ text }) => text)).toEqual([
    "Done.\nGOAL_STATUS: achieved",
    "Done.\nGOAL_STATUS: achieved\nGOAL_REASON: ok",
  ]);
});

test("a program that ignores SIGTERM is killed after the grace", async () => {
  const { start } = await session(inOrder([]));
  let ready = false;
  const copilot = { command: "sh", args: ["-c", "trap '' TERM; echo ready; sleep 60", "sh"] };
  const turn = start([], { copilot, graceMs: 50, onOutput: () => (ready = true) });
  await until(() => ready);
  await turn.stop();
  expect(explainExit(await turn.done)).toEqual({ cause: "crash", message: "Copilot was ended by SIGKILL." });
});

test.each([
  ["a bad flag", ["--nope"], {}, "unexpected argument '--nope'"],
  ["an unknown agent", ["--agent=nobody"], {}, "No such agent: nobody"],
  ["a missing program", [], { copilot: { command: "/no/copilot", args: [] } }, "ENOENT"],
])("%s is wrong usage, and no crash to restart from", async (_, args, options, words) => {
  const { start } = await session(inOrder([]));
  const explanation = explainExit(await start(args, options).done);
  expect(explanation).toEqual({ cause: "usage", message: expect.stringContaining(words) });
});

test("a signed-out Copilot is told apart, with the way in", () => {
  const result = { exitCode: 1, signal: null, stdout: "", stderr: "Error: No authentication information found.\n" };
  expect(explainExit(result)).toEqual({ cause: "sign-in", message: expect.stringContaining("copilot login") });
});
