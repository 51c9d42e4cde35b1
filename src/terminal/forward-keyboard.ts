import type { Terminal } from "@xterm/headless";
import type { ChangedSettings } from "./changed-settings";

/** kitty's protocol lets a terminal limit the depth of its stack of flags. */
const MAX_DEPTH = 16;

/** Forwards the ways in which a program changes what keys send: kitty's protocol, modifyOtherKeys and the keypad. */
export function forwardKeyboard(xterm: Terminal, changed: ChangedSettings, send: (sequence: string) => void): void {
  const change = (setting: string, set: string, undo: string): void => {
    changed.record(setting, set, undo);
    send(set);
  };
  forwardKittyFlags(xterm, (flags) => change("kitty", `\x1b[=${flags};1u`, "\x1b[=0;1u"));
  xterm.parser.registerCsiHandler({ prefix: ">", final: "m" }, ([resource, level]) => {
    if (resource === 4) change("other-keys", `\x1b[>4;${level ?? 0}m`, "\x1b[>4;0m");
    return true;
  });
  for (const final of "=>") {
    xterm.parser.registerEscHandler({ final }, () => {
      change("keypad", `\x1b${final}`, "\x1b>");
      return false;
    });
  }
}

/** Each screen has its own stack of flags. The real terminal stays on one screen, so it gets only those in force. */
function forwardKittyFlags(xterm: Terminal, apply: (flags: number) => void): void {
  const stacks = { normal: [0], alternate: [0] };
  let applied = 0;
  const settle = (): void => {
    const flags = stacks[xterm.buffer.active.type].at(-1) ?? 0;
    if (flags !== applied) apply(flags);
    applied = flags;
  };
  const on = (prefix: string, edit: (stack: number[], first: number, second: number) => void): void => {
    xterm.parser.registerCsiHandler({ prefix, final: "u" }, ([first, second]) => {
      edit(stacks[xterm.buffer.active.type], Number(first) || 0, Number(second) || 0);
      settle();
      return true;
    });
  };
  on(">", (stack, flags) => {
    if (stack.push(flags) > MAX_DEPTH) stack.shift();
  });
  on("<", (stack, count) => stack.splice(-(count || 1)));
  on("=", (stack, flags, how) => {
    const old = stack.pop() ?? 0;
    stack.push(how === 2 ? old | flags : how === 3 ? old & ~flags : flags);
  });
  xterm.buffer.onBufferChange(settle);
}
