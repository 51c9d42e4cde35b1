import { isTrustedFolder } from "../../agent/copilot/folder-trust";
import type { Host } from "../../runner/host/host";
import type { InteractiveCopilot } from "./interactive-copilot";
import type { CopilotLauncher, Place } from "./launcher";
import type { Restarts } from "./restarts";

interface Parts {
  env: NodeJS.ProcessEnv;
  copilot: InteractiveCopilot;
  launcher: CopilotLauncher;
  restarts: Pick<Restarts, "startAgain">;
  host: Pick<Host, "useSession">;
  closing: AbortSignal;
}

/** The person may leave a dialog open for as long as they like. */
const PERSON_MS = 14 * 24 * 3_600_000;
/** This is longer than Copilot takes to start on a slow machine, or an agent to say its closing words. */
const COPILOT_MS = 60_000;

/** Takes Copilot to another folder and session, by starting it again there. The person's draft goes along. */
export class CopilotMoves {
  /** While this is true, a change of session is ours and not the person's. */
  isMoving = false;

  constructor(private readonly parts: Parts) {}

  /** Whether a move would cut off a turn or a dialog. A question that Copilot asks as it starts does not count. */
  get isInUse(): boolean {
    const { screen } = this.parts.copilot;
    return screen.started && screen.now.state !== "idle";
  }

  isTrusted(folder: string): Promise<boolean> {
    return isTrustedFolder(this.parts.env, folder);
  }

  async untilUnused(signal: AbortSignal): Promise<void> {
    const { screen } = this.parts.copilot;
    await screen.until(() => screen.now.state !== "unknown", COPILOT_MS, signal);
    await screen.until(() => !this.isInUse, PERSON_MS, signal);
  }

  async untilStarted(signal: AbortSignal): Promise<void> {
    const { screen } = this.parts.copilot;
    await screen.until(() => screen.started, PERSON_MS, signal);
  }

  async untilLastWords(signal: AbortSignal): Promise<void> {
    await this.parts.copilot.screen.until(() => !this.isInUse, COPILOT_MS, signal);
  }

  /** A null `place` is the person's own folder. `meanwhile` runs once the old Copilot has ended. */
  async go(place: Place | null, sessionId: string, meanwhile?: () => Promise<void>): Promise<void> {
    const { copilot, launcher, restarts, host, closing } = this.parts;
    const { keyboard, screen } = copilot;
    launcher.place = place && { ...place, cover: (await import("../../agent/copilot/covered")).covered };
    this.isMoving = true;
    const restarted = restarts.startAgain(sessionId);
    const untilShown = (): Promise<unknown> => screen.until(() => screen.now.state !== "unknown", COPILOT_MS, closing);
    // A Copilot that is ending or starting would lose the person's keys.
    void keyboard.holding(() => restarted.then(untilShown));
    try {
      await restarted;
      await meanwhile?.();
      host.useSession(sessionId);
    } finally {
      this.isMoving = false;
    }
  }
}
