import { statSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { SIZE_LIMITS } from "../../src/goal/limits";
import { post } from "../../src/runner/socket/client";
import { project } from "../cli/harness";
import { startHost } from "../support/host";

const entries = (count: number, from = 0) => Array.from({ length: count }, (_, at) => `Entry ${from + at}`);

async function served() {
  const route = vi.fn(async (_path: string, body: string) => ({ length: body.length }));
  const { socket } = await startHost(route);
  const send = async (length: number) => JSON.parse(await post(socket, "/hook/agentStop", "x".repeat(length)));
  return { socket, route, send };
}

test.skipIf(process.platform === "win32")("the socket is private to the user", async () => {
  expect(statSync((await served()).socket).mode & 0o777).toBe(0o600);
});

test("a message over the limit is refused unread, and the host goes on serving", async () => {
  const { route, send } = await served();
  const error = "The message is over the limit of 16777216 bytes.";
  expect(await send(SIZE_LIMITS.message + 1)).toEqual({ ok: false, error });
  expect(route).not.toHaveBeenCalled();
  expect(await send(SIZE_LIMITS.message)).toEqual({ length: SIZE_LIMITS.message });
});

test("an objective may reach its limit, and one character more is refused", async () => {
  const { person } = project({}, { git: false });
  const longest = "x".repeat(SIZE_LIMITS.objective);
  expect((await person.json("open", `${longest}x`)).error).toContain("has 100001 characters; the limit is 100000");
  expect((await person.json("open", longest)).goal.objective).toBe(longest);
  expect((await person.json("set", "objective", `${longest}x`)).error).toContain("the limit is 100000");
});

test.each([
  ["discoveredIssues", "queue keeps at most 20000 items"],
  ["constraints", "keeps at most 20000 entries in constraints"],
])("%s may reach the limits of a call and of a goal, and nothing is saved beyond them", async (list, refusal) => {
  const { person, goal } = project({}, { git: false });
  const save = (texts: string[]) => person.json("checkpoint", "--input-json", JSON.stringify({ [list]: texts }));
  await person("open", "Keep long lists");
  expect((await save(entries(SIZE_LIMITS.list + 1))).error).toContain(`${list} is over the limit of 2000 entries`);
  for (let from = 0; from < SIZE_LIMITS.kept; from += SIZE_LIMITS.list) await save(entries(SIZE_LIMITS.list, from));
  expect((await save(["One too many"])).error).toContain(refusal);
  expect((await goal())[list]).toHaveLength(SIZE_LIMITS.kept);
});
