// A kept shell and the terminals that attach to it talk over a socket, in one line of JSON for each message.
import type { Socket } from "node:net";
import type { Size } from "../../terminal/terminal";

export type ToShell =
  | { type: "attach"; secret: string; size: Size; colourDepth: number }
  | { type: "input"; base64: string }
  | { type: "resize"; size: Size }
  | { type: "detach" };

/** The shell's last message. By then it has restored the terminal. */
export type Goodbye =
  { type: "detached" | "suspended" | "taken over" } | { type: "ended"; exitCode: number; error?: string };

export type ToTerminal = { type: "output"; text: string } | Goodbye;

export function send(socket: Socket, message: ToShell | ToTerminal): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** Closes the socket on a line that is not a message. */
export function receive<Message>(socket: Socket, onMessage: (message: Message) => void): void {
  let unfinished = "";
  // Every error also closes the socket, and both ends listen for that.
  socket.on("error", () => {});
  socket.setEncoding("utf8").on("data", (text: string) => {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const message = parse(line);
      if (message === undefined) socket.destroy();
      if (!socket.destroyed) onMessage(message as Message);
    }
  });
}

function parse(line: string): unknown {
  try {
    return JSON.parse(line) ?? undefined;
  } catch {
    return undefined;
  }
}
