import { setTimeout as sleep } from "node:timers/promises";
import { sessionCwd } from "../agent/copilot/sessions";
import type { Action } from "../config/keys";
import { saveLayout } from "../config/preferences";
import type { Engine } from "../engine/engine";
import { GoalError, messageOf } from "../goal/errors";
import { isFinal } from "../goal/records";
import type { ColourDepth } from "../panes/draw/palette";
import { chord } from "../panes/hints";
import { Panes } from "../panes/panes";
import { Host } from "../runner/host/host";
import { Children } from "../runner/surroundings";
import type { PtyChild } from "../terminal/child";
import { Stage } from "../terminal/stage";
import { keepTrail } from "../trail/keep-trail";
import { runInBackground } from "./background";
import { CopilotKeyboard } from "./copilot-keyboard";
import type { CopilotLauncher } from "./copilot-launcher";
import { CopilotScreen } from "./copilot-screen";
import { Offers } from "./offers";
import { Opening } from "./opening";
import { paneActions } from "./pane-actions";
import { ScreenLink } from "./screen-link";
import type { Setup } from "./setup";
import type { ShellOptions } from "./start";
import { Typing } from "./typing";

export interface Beginning {
  options: ShellOptions;
  setup: Setup;
  launcher: CopilotLauncher;
  child: PtyChild;
}

const CLOSING_MS = 1000;

/** The parts of the running app, for each other's use. */
export class Shell {
  readonly options: ShellOptions;
  readonly setup: Setup;
  readonly launcher: CopilotLauncher;
  /** For a screen reader: Copilot has the whole terminal, and we only speak. */
  readonly speaks: boolean;
  readonly stage: Stage;
  readonly panes: Panes;
  readonly screen = new CopilotScreen();
  readonly typing = new Typing(this.screen);
  readonly children = new Children();
  readonly keyboard: CopilotKeyboard;
  readonly link: ScreenLink;
  readonly offers: Offers;
  readonly opening: Opening;
  /** Set by `Shell.start`. */
  host!: Host;
  onPanesChange: () => void = () => {};
  readonly #attempts = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();

  private constructor({ options, setup, launcher, child }: Beginning) {
    this.options = options;
    this.setup = setup;
    this.launcher = launcher;
    this.speaks = launcher.args.screenReader;
    this.stage = new Stage(child, { passthrough: this.speaks });
    this.keyboard = new CopilotKeyboard(this.stage, this.typing);
    this.link = new ScreenLink(this.screen, this.typing, this.keyboard);
    this.panes = new Panes({
      theme: setup.themeFor(null),
      colours: options.env.NO_COLOR ? 1 : (process.stdout.getColorDepth(options.env) as ColourDepth),
      bindings: setup.bindings,
      layout: { width: setup.layout.width ?? undefined, hidden: setup.layout.hidden },
      actions: { ...paneActions(this), saveLayout: (layout) => void saveLayout(options.env, layout) },
      onChange: () => this.onPanesChange(),
    });
    this.offers = new Offers(this);
    this.opening = new Opening(this);
  }

  static async start(beginning: Beginning): Promise<Shell> {
    const shell = new Shell(beginning);
    const { env, copilotArgs } = shell.options;
    shell.host = await Host.start({
      launch: shell.launcher.launch,
      link: shell.link,
      surroundings: { env, copilotArgs, children: shell.children },
      get notify(): string | null {
        return shell.setup.config.notify;
      },
      runWorkers: runInBackground,
      onTake: keepTrail,
    });
    return shell;
  }

  /** Where a new goal is rooted: where Copilot works now. */
  get root(): string {
    const { sessionId } = this.host;
    return (sessionId === null ? undefined : sessionCwd(this.options.env, sessionId)) ?? this.setup.root;
  }

  /** The engine of the goal on show, unless that has ended. */
  get open(): Engine | null {
    const { engine } = this.host;
    return engine === null || isFinal(engine.goal.status) ? null : engine;
  }

  requireOpen(): Engine {
    if (this.open === null) throw new GoalError(`No goal is open. ${this.chord("goal")} opens one.`);
    return this.open;
  }

  /** The keys of an action, for use in a sentence. */
  chord(action: Action): string {
    return chord(this.setup.bindings, action);
  }

  /** Runs work that nobody waits for. Its failure is a notice, and never takes Copilot down. */
  attempt(work: () => unknown): void {
    const run = async (): Promise<unknown> => work();
    const running = run()
      .catch((error: unknown) => this.panes.notice(messageOf(error)))
      .finally(() => this.#attempts.delete(running));
    this.#attempts.add(running);
  }

  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** Cancels every dialog, and lets work that is under way end, so that none takes a goal after the host has closed. */
  async close(): Promise<void> {
    this.#closing.abort();
    this.panes.dispose();
    await Promise.race([Promise.all(this.#attempts), sleep(CLOSING_MS, undefined, { ref: false })]);
  }
}
