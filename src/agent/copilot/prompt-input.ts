import { plainText } from "../../goal/text";

/** Ctrl+Q, once the paste shows as a draft. Enter would approve an open dialog; this only ever queues a prompt. */
export const SUBMIT = "\x11";

/** Ctrl+C. Send it once, and only while the screen shows busy: when idle it erases the draft, and a second one quits. */
export const INTERRUPT = "\x03";

// Copilot attaches the file that a bare `@name` names, even in quoted test output. In backticks it is only text.
const MENTION = /(?<=^|\s)@[^\s@]\S*/g;

/** The bytes that put `text` into Copilot's input box as a plain prompt, without submitting it. */
export function pasteSequence(text: string): string {
  // The closing space keeps a last `\` from asking for a new line, and a last word from opening a picker.
  return `\x1b[200~${safePrompt(text)} \x1b[201~`;
}

/** The keys that take `text` out of the input box again, with the cursor on its last line. Any that are spare do nothing. */
export function eraseSequence(text: string): string {
  // Ctrl+K and Ctrl+U delete to the line's end and start, and Backspace joins it to the one above.
  return `\x0b${"\x15\x7f".repeat(text.split("\n").length)}`;
}

/** Whether a prompt in the transcript is the one that we sent, by paste, hook or stdin. Copilot changes white space. */
export function samePrompt(sent: string, recorded: string): boolean {
  return comparable(sent) === comparable(recorded);
}

function comparable(text: string): string {
  return safePrompt(text).replace(/\s+/g, " ").trim();
}

/** `text` as Copilot can only take it for a prompt. */
function safePrompt(text: string): string {
  const plain = plainText(text).trim().replace(MENTION, "`$&`");
  // A first `!` runs the text in a shell with no dialog, and a first `/` is a command.
  return /^\p{L}/u.test(plain) ? plain : `Task: ${plain}`;
}
