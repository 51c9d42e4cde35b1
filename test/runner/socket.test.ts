import { expect, test } from "vitest";
import { askHost, post } from "../../src/runner/socket/client";
import { startHost } from "../support/host";
import { until } from "../support/until";

const STATUS = { verb: "status", actor: "person", via: "command" };

async function silentHost() {
  let asked = false;
  const started = await startHost(() => {
    asked = true;
    return new Promise(() => {});
  });
  return { ...started, untilAsked: () => until(() => asked) };
}

test("a long message in any script goes both ways whole", async () => {
  const { socket } = await startHost(async (path, body) => ({ path, body }));
  const body = "解析 🎉\r\n\r\n".repeat(50_000);
  expect(JSON.parse(await post(socket, "/hook/agentStop", body))).toEqual({ path: "/hook/agentStop", body });
});

test("a host that goes before it answers, or is gone, gives an error and no wait", async () => {
  const { socket, stop, untilAsked } = await silentHost();
  const unanswered = { ok: false, error: expect.stringContaining("did not answer") };
  const asking = askHost(socket, STATUS);
  await untilAsked();
  stop();
  expect(await asking).toEqual(unanswered);
  expect(await askHost(socket, STATUS)).toEqual(unanswered);
});

test("an abort ends the wait for an answer, with its own reason", async () => {
  const { socket, untilAsked } = await silentHost();
  const abort = new AbortController();
  const asking = askHost(socket, STATUS, abort.signal);
  await untilAsked();
  abort.abort(new Error("cancelled"));
  await expect(asking).rejects.toThrow("cancelled");
  await expect(askHost(socket, STATUS, abort.signal)).rejects.toThrow("cancelled");
});
