import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { afterAll, onTestFinished } from "vitest";
import { type TerminalOptions, VirtualTerminal } from "../support/virtual-terminal";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export const folder = join(tmpdir(), `terminal-${randomUUID().slice(0, 8)}`);
export const host = join(folder, "host.cjs");
export const env = { PATH: process.env.PATH, TERM: "xterm-256color", NODE_PATH: here("../../node_modules") };

/** Each test file calls this. Files share this module, so at its top level it would serve only the first of them. */
export function buildHostForThisFile() {
  const entryPoints = [here("fixtures/host.ts")];
  buildSync({ entryPoints, outfile: host, bundle: true, platform: "node", external: ["node-pty"] });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
}

interface Options extends TerminalOptions {
  layout?: string;
  /** Turns the host's command line into that of a shell or multiplexer that runs it. */
  within?: (command: string[]) => string[];
}

/** A child that prints what it is told to, shown with a side pane of 20 columns, in an 80 by 10 terminal. */
export async function showScriptedChild({ layout = "20", within = (command) => command, ...options }: Options = {}) {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const puppet = [process.execPath, here("fixtures/puppet.cjs"), String(server.address().port)];
  const [command, ...args] = within([process.execPath, host, layout, ...puppet]);
  const terminal = new VirtualTerminal(command, args, { cols: 80, rows: 10, env, ...options });
  const untouched = terminal.modes;
  const nextChild = () => acceptPuppet(server, terminal);
  return { terminal, untouched, nextChild, child: await nextChild() };
}

async function acceptPuppet(server, terminal: VirtualTerminal) {
  const exited = terminal.exited.then(() => Promise.reject(new Error(`The host exited:\n${terminal.text()}`)));
  const [socket] = await Promise.race([once(server, "connection"), exited]);
  let input = "";
  socket.on("error", () => {});
  socket.on("data", (bytes) => {
    input += bytes.toString("latin1");
  });
  const read = async (end: string) => {
    await terminal.until(() => input.includes(end));
    const taken = input.slice(0, input.indexOf(end));
    input = input.slice(taken.length + end.length);
    return taken;
  };
  const [pid, hostPid, tmux] = (await read("\n")).split(" ");
  let prints = 0;
  const child = {
    pid: Number(pid),
    hostPid: Number(hostPid),
    tmux,
    write: (output: string) => socket.write(output),
    exit: () => socket.end(),
    /** The child's input up to `end`, with a character for each byte. */
    read,
    /** Prints, and waits until the terminal shows a mark that follows it in the bottom left corner. */
    async print(output: string) {
      const mark = `#${++prints}`;
      socket.write(`${output}\x1b7\x1b[99;1H\x1b[m${mark}\x1b8`);
      await terminal.until(mark);
    },
    /** All that has reached the child since the last read. */
    received() {
      terminal.type("¶");
      return read(Buffer.from("¶").toString("latin1"));
    },
  };
  await child.print("");
  return child;
}

export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
