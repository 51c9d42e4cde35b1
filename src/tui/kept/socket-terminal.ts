import type { Socket } from "node:net";
import { ENDING_SIGNALS, onSignals } from "../../terminal/process-io";
import type { Size, Terminal, TerminalEvents } from "../../terminal/terminal";
import { TokenReader } from "../../terminal/token-reader";
import { type Goodbye, receive, send, type ToShell } from "./messages";

/** A terminal that falls this far behind is dropped. It is more than the largest image that Copilot can show. */
const MOST_UNSENT_BYTES = 64 << 20;

/** Stands for whichever terminal is attached to a kept shell, if any. Writing to it never waits. */
export class SocketTerminal implements Terminal {
  /** This is the size of the terminal that attached last. */
  size: Size = { cols: 80, rows: 24 };
  onFirstAttach: () => void = () => {};
  #colourDepth = 1;
  #attached: { socket: Socket; reader: TokenReader } | undefined;
  #events: TerminalEvents | undefined;
  /** Keys that are typed while the shell is still loading wait here. */
  #earlyInput: Buffer[] = [];
  #stopListening = (): void => {};

  constructor(private readonly secret: string) {}

  get isAttached(): boolean {
    return this.#attached !== undefined;
  }

  /** Listens to a new connection. It gets nothing, and changes nothing, until it has given the secret. */
  accept(socket: Socket): void {
    const isCurrent = (): boolean => this.#attached?.socket === socket;
    receive<ToShell>(socket, (message) => {
      if (message.type === "attach" && message.secret === this.secret) this.#attach(socket, message);
      else if (isCurrent()) this.#handle(message);
      else if (!socket.writableEnded) socket.destroy();
    });
    socket.on("close", () => isCurrent() && this.detach());
  }

  colourDepth(): number {
    return this.#colourDepth;
  }

  write(text: string): void {
    const socket = this.#attached?.socket;
    if (socket === undefined || text === "") return;
    if (socket.writableLength > MOST_UNSENT_BYTES) socket.destroy();
    else send(socket, { type: "output", text });
  }

  take(events: TerminalEvents): void {
    this.#events = events;
    process.on("exit", events.onExit);
    this.#stopListening = onSignals(ENDING_SIGNALS, events.onSignal);
    setImmediate(() => {
      for (const bytes of this.#earlyInput.splice(0)) this.#attached?.reader.push(bytes);
    });
  }

  release(): void {
    if (this.#events !== undefined) process.off("exit", this.#events.onExit);
    this.#stopListening();
    this.#events = undefined;
  }

  stopJob(): void {
    this.#close({ type: "suspended" });
  }

  detach(): void {
    this.#close({ type: "detached" });
  }

  /** Tells the attached terminal how the shell ended. Resolves once that has been sent. */
  end(exitCode: number, error?: string): Promise<void> {
    return new Promise((resolve) => this.#close({ type: "ended", exitCode, error }, resolve));
  }

  #attach(socket: Socket, { size, colourDepth }: Extract<ToShell, { type: "attach" }>): void {
    this.#close({ type: "taken over" });
    this.size = size;
    this.#colourDepth = colourDepth;
    this.#events?.beforeSwitch();
    this.#attached = { socket, reader: new TokenReader((tokens) => this.#events?.onTokens(tokens)) };
    this.#events?.afterSwitch();
    this.onFirstAttach();
    this.onFirstAttach = () => {};
  }

  #handle(message: ToShell): void {
    if (message.type === "detach") this.detach();
    else if (message.type === "resize") {
      this.size = message.size;
      this.#events?.onResize();
    } else if (message.type === "input") {
      const bytes = Buffer.from(message.base64, "base64");
      if (this.#events === undefined || this.#earlyInput.length > 0) this.#earlyInput.push(bytes);
      else this.#attached?.reader.push(bytes);
    }
  }

  #close(goodbye: Goodbye, onSent = (): void => {}): void {
    if (this.#attached === undefined) {
      onSent();
      return;
    }
    const { socket, reader } = this.#attached;
    this.#events?.beforeSwitch();
    reader.stop();
    send(socket, goodbye);
    socket.end(onSent);
    this.#attached = undefined;
    this.#events?.afterSwitch();
  }
}
