import type { CopilotArgs } from "../../agent/copilot/arguments";
import type { AgentMode } from "../../goal/activity";
import { CopilotInput } from "./input";
import { type ChildInput, CopilotKeyboard } from "./keyboard";
import { CopilotScreen } from "./screen";
import { ScreenLink } from "./screen-link";
import { Typing } from "./typing";

/** The person may stay in Copilot's session picker for as long as they like. */
const CHOOSING_MS = 24 * 3_600_000;
/** A turn that has just begun shows on the screen this much later, at worst. */
const SCREEN_LAG_MS = 2000;
const RECHECK_MS = 250;
const TURN_END_MS = 5000;

/** Copilot's interactive app, seen through its screen and keyboard. The runner drives it through `link`. */
export class InteractiveCopilot {
  readonly screen = new CopilotScreen();
  readonly typing = new Typing(this.screen);
  readonly keyboard: CopilotKeyboard;
  readonly link: ScreenLink;
  readonly input: CopilotInput;

  constructor(
    private readonly args: CopilotArgs,
    child: ChildInput,
  ) {
    this.keyboard = new CopilotKeyboard(child, this.typing);
    this.link = new ScreenLink(this.screen, this.typing, this.keyboard);
    this.input = new CopilotInput(this.screen, this.typing, this.keyboard, this.link);
    if (args.autopilot) this.link.mode = "autopilot";
    if (args.interactivePrompt !== null) this.typing.expectInput();
  }

  /** Takes the mode from the transcript, unless the screen shows one, which is newer. */
  noteMode(mode: AgentMode): void {
    this.link.mode = this.screen.now.mode ?? mode;
  }

  /** Until Copilot has a session, neither its folder nor the goal of that session is known. */
  async untilSessionChosen(signal: AbortSignal): Promise<void> {
    const { args, screen } = this;
    if (args.resumes) await screen.until(() => screen.started, CHOOSING_MS, signal);
  }

  /** Interrupts the running turn, and waits a few seconds at most for it to end. */
  async endTurn(): Promise<void> {
    const { screen, link } = this;
    const isBusy = (): boolean => screen.now.state === "busy";
    await screen.until(isBusy, SCREEN_LAG_MS);
    for (const deadline = Date.now() + TURN_END_MS; isBusy() && Date.now() < deadline; ) {
      link.interrupt();
      await screen.until(() => !isBusy(), RECHECK_MS);
    }
  }
}
