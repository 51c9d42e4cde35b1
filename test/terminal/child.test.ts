import { spawn } from "node-pty";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { PtyChild } from "../../src/terminal/child";
import { skipIfQuick } from "../support/tier";

beforeEach(skipIfQuick);

const shell = (script: string) => new PtyChild({ command: "sh", args: ["-c", script], cols: 40, rows: 5 });

test("output waits for a reader, and an exited child can still be written to, resized and killed", async () => {
  const child = shell("stty size; exit 3");
  expect(await child.exited).toEqual({ code: 3, signal: undefined });
  const reader = vi.fn();
  child.read(reader);
  child.write("late");
  child.resize(10, 10);
  child.kill();
  expect(reader.mock.calls).toEqual([["5 40\r\n"]]);
});

test("a child that is stopped and ignores the request to end is killed", async () => {
  const child = shell("trap '' TERM; echo ready; read line");
  await new Promise((resolve) => child.read(resolve));
  child.stop();
  expect(await child.end("SIGTERM", 50)).toEqual({ code: 137, signal: 9 });
});

test("none of the output is lost when the child exits before it has been read", async () => {
  const child = shell("seq 2500");
  let output = "";
  child.read((text) => {
    output += text;
  });
  // Blocks the event loop, as loading modules does at start-up.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
  await child.exited;
  expect(output.split("\r\n")).toHaveLength(2501);
});

test("none is lost when node-pty gives up on a pty that has not been read to its end", async () => {
  // Over a megabyte pauses the reading, and the rest stays in the pty until node-pty destroys the stream.
  const child = shell("head -c 1057000 /dev/zero | tr '\\0' x; echo the end");
  await child.exited;
  const reader = vi.fn();
  child.read(reader);
  expect(reader.mock.calls.join("").slice(1_057_000)).toBe("the end\r\n");
});

test("input arrives whole and in order when it is more than the pty takes at once", async () => {
  const child = shell("stty raw -echo; echo ready; head -c 200003 | tail -c 6");
  let output = "";
  child.read((text) => {
    output += text;
    if (text.includes("\n")) for (const input of [`${"x".repeat(199_997)}abc`, "def"]) child.write(input);
  });
  await child.exited;
  expect(output).toBe("ready\nabcdef");
});

test("a child whose pid is still 0, as at first on Windows, is ended through its pty (simulated)", async () => {
  const child = shell("echo ready; read line");
  await child.started;
  const probe = spawn("true", [], {});
  const unknown = vi.spyOn(Object.getPrototypeOf(Object.getPrototypeOf(probe)), "pid", "get").mockReturnValue(0);
  onTestFinished(() => unknown.mockRestore());
  const kill = vi.spyOn(Object.getPrototypeOf(probe), "kill");
  onTestFinished(() => kill.mockRestore());
  kill.mockImplementation(function () {
    unknown.mockRestore();
    process.kill(this.pid, "SIGHUP");
  });
  expect(child.pid).toBeUndefined();
  expect(await child.end()).toEqual({ code: 129, signal: 1 });
});
