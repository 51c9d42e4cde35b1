import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { constants } from "node:os";
import { GoalError } from "../../goal/errors";
import { plainText } from "../../goal/text";
import { MOUSE_AND_PASTE_OFF, RESET_DRAWING } from "../../terminal/display";
import {
  colourDepth,
  ENDING_SIGNALS,
  onSignals,
  readRawInput,
  stopJob,
  terminalSize,
  writeToTerminal,
} from "../../terminal/process-io";
import { type Goodbye, receive, send, type ToTerminal } from "./messages";
import type { ShellAddress } from "./records";

/** A shell that dies cannot undo its changes to the terminal, so this undoes all that Copilot is known to make. */
const RESET_TERMINAL = `\x1b[=0;1u\x1b[>4;0m\x1b[?1004l\x1b[?2031l\x1b[0 q\x1b]110\x07\x1b]111\x07\x1b[23;0t${MOUSE_AND_PASTE_OFF}${RESET_DRAWING}\x1b[?1049l`;
/** After a signal, the shell gets this long to restore the terminal. */
const DETACH_MS = 2000;
const STILL_RUNNING = "The shell is still running. `goalctl attach` brings it back.";
const TAKEN_OVER = "The shell is now shown in another terminal. `goalctl attach` brings it back here.";
const LOST =
  "The connection to the shell was lost. `goalctl attach` brings it back if it is still running; if not, start goal-shell here to go on with its goal.";

/** Shows a kept shell in this process's terminal until it is detached or ends. Resolves with the exit code. */
export async function attach(address: ShellAddress, env: NodeJS.ProcessEnv): Promise<number> {
  for (;;) {
    const { goodbye, signal } = await relay(await connectTo(address), address.secret, env);
    if (goodbye === undefined) writeToTerminal(RESET_TERMINAL);
    if (signal !== undefined) return say(STILL_RUNNING, 128 + constants.signals[signal]);
    if (goodbye === undefined) return say(LOST, 1);
    if (goodbye.type === "ended") return goodbye.error ? say(goodbye.error, goodbye.exitCode) : goodbye.exitCode;
    if (goodbye.type !== "suspended") return say(goodbye.type === "detached" ? STILL_RUNNING : TAKEN_OVER, 0);
    stopJob();
  }
}

async function connectTo({ socket: path }: ShellAddress): Promise<Socket> {
  const socket = connect(path);
  await once(socket, "connect").catch(({ code }: NodeJS.ErrnoException) => {
    throw new GoalError(`The shell has ended or cannot be reached (${code}). \`goalctl status\` shows its goal.`);
  });
  return socket;
}

/** Passes input to the shell and its output to the terminal, until the connection closes. */
async function relay(
  socket: Socket,
  secret: string,
  env: NodeJS.ProcessEnv,
): Promise<{ goodbye?: Goodbye; signal?: NodeJS.Signals }> {
  const result: { goodbye?: Goodbye; signal?: NodeJS.Signals } = {};
  send(socket, { type: "attach", secret, size: terminalSize(), colourDepth: colourDepth(env) });
  const stopReading = readRawInput(
    (bytes) => send(socket, { type: "input", base64: bytes.toString("base64") }),
    () => send(socket, { type: "resize", size: terminalSize() }),
  );
  const stopListening = onSignals(ENDING_SIGNALS, (signal) => {
    result.signal = signal;
    send(socket, { type: "detach" });
    setTimeout(() => socket.destroy(), DETACH_MS).unref();
  });
  receive<ToTerminal>(socket, (message) => {
    if (message.type === "output") writeToTerminal(message.text);
    else result.goodbye = message;
  });
  await new Promise((resolve) => socket.once("close", resolve));
  stopReading();
  stopListening();
  return result;
}

function say(text: string, exitCode: number): number {
  writeToTerminal(`${plainText(text)}\n`);
  return exitCode;
}
