import { readFileSync } from "node:fs";
import { plainText } from "../../goal/text";

/** Ctrl+Q only ever queues a prompt, whereas Enter would approve an open dialog. Send it once the paste shows. */
export const SUBMIT = "\x11";

/** Send Ctrl+C once, and only while the screen shows busy. When idle it erases the draft, and a second one quits. */
export const INTERRUPT = "\x03";

/** Copilot waits 200 ms for more of a paste before it shows it, unless a key follows. Ctrl+\ does nothing else. */
export const SHOW_PASTE = "\x1c";

/** Ctrl+S moves the draft into Copilot's stash, or back. Copilot also puts it back when the next turn ends. */
export const STASH = "\x13";

/** Ctrl+\ cancels a half-typed Vim command and does nothing else. `a` then Esc leaves the cursor where it was. */
export const VIM_INSERT = "\x1ca";

/** This is Esc in the kitty protocol's form, which cannot be mistaken for the start of an Alt key. */
export const VIM_NORMAL = "\x1b[27u";

const FLEET_PREFIX = /^Fleet deployed: /;
// Copilot saves a paste of more than 20 KB to a file, and records only the file's name.
const SAVED_PASTE = /^<pasted_content file="([^"]+)"[^>]*\/>$/;
const XML_ESCAPES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

// Copilot attaches the file that a bare `@name` names, even in quoted test output. In backticks it is only text.
const MENTION = /(?<=^|\s)@[^\s@]\S*/g;

/** The bytes that put `text` into Copilot's input box as a plain prompt, without submitting it. */
export function pasteSequence(text: string): string {
  // The closing space keeps a last `\` from asking for a new line, and a last word from opening a picker.
  return `\x1b[200~${safePrompt(text)} \x1b[201~`;
}

/** The keys that take `text` out of the input box again, with the cursor on its last line. Spare keys do nothing. */
export function eraseSequence(text: string): string {
  // Ctrl+K and Ctrl+U delete to the line's end and start, and Backspace joins it to the one above.
  return `\x0b${"\x15\x7f".repeat(text.split("\n").length)}`;
}

/** Whether a prompt in the transcript is the one that we sent, by paste, hook or stdin. Copilot changes white space. */
export function samePrompt(sent: string, recorded: string): boolean {
  return [recorded, recorded.replace(FLEET_PREFIX, ""), savedPaste(recorded)].some(
    (text) => text !== undefined && comparable(text) === comparable(sent),
  );
}

function savedPaste(recorded: string): string | undefined {
  const path = SAVED_PASTE.exec(recorded.trim())?.[1]?.replace(/&(\w+);/g, (whole, name) => XML_ESCAPES[name] ?? whole);
  try {
    return path === undefined ? undefined : readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

function comparable(text: string): string {
  return safePrompt(text).replace(/\s+/g, " ").trim();
}

/** Rewrites `text` so that Copilot cannot take any of it for a command or an attachment. */
function safePrompt(text: string): string {
  const plain = plainText(text).trim().replace(MENTION, "`$&`");
  // A first `!` runs the text in a shell with no dialog, and a first `/` is a command.
  return /^\p{L}/u.test(plain) ? plain : `Task: ${plain}`;
}
