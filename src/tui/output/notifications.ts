import type { Notifications } from "../../config/load";
import { oneLine } from "../../goal/text";

const NAME = "goal-shell";
const MESSAGE_LENGTH = 200;
const TITLE_LENGTH = 80;
const PUSH_TITLE = "\x1b[22;0t";
const POP_TITLE = "\x1b[23;0t";

export class Notifier {
  readonly #wanted: Notifications;
  readonly #env: NodeJS.ProcessEnv;
  readonly #write: (sequence: string) => void;
  #hasTitle = false;

  constructor(wanted: Notifications, env: NodeJS.ProcessEnv, write: (sequence: string) => void) {
    this.#wanted = wanted;
    this.#env = env;
    this.#write = write;
  }

  /** `text` may hold the agent's words, so whatever could end the sequence or add a field is removed. */
  call(text: string): void {
    const { bell, osc, title } = this.#wanted;
    const message = oneLine(text, MESSAGE_LENGTH).replaceAll(";", ",");
    if (osc) this.#write(desktopNotification(message, this.#env));
    if (title) this.#write(`${this.#hasTitle ? "" : PUSH_TITLE}\x1b]0;${oneLine(message, TITLE_LENGTH)}\x1b\\`);
    if (bell) this.#write("\x07");
    this.#hasTitle = title;
  }

  dismiss(): void {
    if (this.#hasTitle) this.#write(POP_TITLE);
    this.#hasTitle = false;
  }
}

/** Only one form is sent, because a terminal that knows both would show two notifications. */
function desktopNotification(message: string, env: NodeJS.ProcessEnv): string {
  const knowsOnly777 = /rxvt|foot/.test(env.TERM ?? "") || Boolean(env.VTE_VERSION || env.KONSOLE_VERSION);
  const sequence = knowsOnly777 ? `\x1b]777;notify;${NAME};${message}\x1b\\` : `\x1b]9;${NAME}: ${message}\x1b\\`;
  return env.TMUX ? `\x1bPtmux;${sequence.replaceAll("\x1b", "\x1b\x1b")}\x1b\\` : sequence;
}
