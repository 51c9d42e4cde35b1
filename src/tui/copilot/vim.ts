import { VIM_INSERT, VIM_NORMAL } from "../../agent/copilot/prompt-input";
import type { CopilotKeyboard } from "./keyboard";
import { type CopilotScreen, SHOW_MS } from "./screen";

/** In Vim's normal mode Copilot ignores pastes and editing keys. This runs `work` in insert mode, and then goes back. */
export async function inInsertMode(
  screen: CopilotScreen,
  keyboard: CopilotKeyboard,
  work: () => Promise<unknown>,
): Promise<void> {
  if (screen.vim !== "normal") return void (await work());
  if (await switchVim(screen, keyboard, "insert")) await work();
  await switchVim(screen, keyboard, "normal");
}

/** Sends nothing unless the input box shows, because Esc would answer a dialog. Resolves with whether it worked. */
export async function switchVim(
  screen: CopilotScreen,
  keyboard: CopilotKeyboard,
  to: "insert" | "normal",
): Promise<boolean> {
  if (screen.showsPrompt && screen.vim !== undefined && screen.vim !== to) {
    keyboard.write(to === "insert" ? VIM_INSERT : VIM_NORMAL);
    await screen.until(() => screen.vim === to || screen.now.state === "dialog", SHOW_MS);
  }
  return screen.vim === to;
}
