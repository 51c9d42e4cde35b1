import type { Failure } from "../runner/session/conversation";
import type { ChildExit, PtyChild } from "../terminal/child";
import type { Shell } from "./shell";

/** Longer than Copilot takes to start on a slow machine. */
const START_MS = 60_000;

/** Keeps a Copilot running for as long as the person or an active goal wants one. */
export class CopilotLife {
  /** Why Copilot never got going, if it did not. */
  startFault: string | undefined;
  readonly #shell: Shell;
  #isWanted = true;
  #nextModel: string | null = null;

  constructor(shell: Shell) {
    this.#shell = shell;
    const { stage, screen, host, link } = shell;
    stage.onScreenChange = () => screen.update(stage.child.running ? stage.screenText() : null);
    screen.onChange(() => host.wake());
    link.beforePrompt = (signal) => this.#useBuilderModel(signal);
  }

  /** Resolves when Copilot has ended for good. */
  async run(): Promise<ChildExit> {
    const { stage, screen, host, children, launcher, panes, typing, link } = this.#shell;
    for (let isFirst = true; ; isFirst = false) {
      const { child } = stage;
      children.add({ pid: child.pid, done: child.exited });
      const exit = await child.exited;
      const failure = this.#failureOf(exit, isFirst && !screen.started);
      const draft = screen.started ? (typing.text ?? screen.now.draft) : "";
      screen.update(null);
      this.startFault = failure?.cause === "usage" ? failure.message : undefined;
      const model = this.#nextModel;
      this.#nextModel = null;
      const goesOn = model !== null || ((await host.copilotEnded(() => failure)) && failure?.cause === "crash");
      if (!goesOn || !this.#isWanted) return exit;
      screen.started = false;
      stage.replaceChild(launcher.restart(host.sessionId, model, child.size));
      if (draft !== "" && model === null) void link.restoreDraft(draft, START_MS);
      panes.notice(
        model === null ? `${failure?.message} It is starting again.` : `Copilot is starting again with ${model}.`,
      );
    }
  }

  /** Ends Copilot, and starts no other. */
  end(signal?: NodeJS.Signals): ReturnType<PtyChild["end"]> {
    this.#isWanted = false;
    return this.#shell.stage.child.end(signal);
  }

  #failureOf({ code, signal }: ChildExit, neverStarted: boolean): Failure | null {
    if (code === 0 || !this.#isWanted) return null;
    const how = signal === undefined ? `exited with code ${code}` : `was ended by signal ${signal}`;
    return neverStarted && signal === undefined
      ? { cause: "usage", message: `Copilot ${how} before it showed its prompt.` }
      : { cause: "crash", message: `Copilot ${how}.` };
  }

  /** Copilot's `/model` would change the person's settings, so the model is changed by starting it again. */
  async #useBuilderModel(signal: AbortSignal): Promise<void> {
    const { host, launcher, stage, screen } = this.#shell;
    const model = host.engine?.goal.settings.builderModel ?? null;
    if (model === null || model === launcher.model) return;
    const { child } = stage;
    this.#nextModel = model;
    await child.end();
    await screen.until(() => stage.child !== child && screen.now.state === "idle", START_MS, signal);
  }
}
