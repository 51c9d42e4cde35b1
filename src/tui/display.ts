import type { Shell } from "./shell";

/** A goal changes many times a second while the agent works, and its view takes an audit to build. */
const VIEW_MS = 100;
const SECOND_MS = 1000;

/** Keeps the panes up with the goal, and the terminal up with the panes. `draw` shows the panes as they are. */
export class Display {
  readonly #shell: Shell;
  readonly #draw: () => void;
  #drawing: NodeJS.Immediate | undefined;
  #viewing: NodeJS.Timeout | undefined;
  #ticking: NodeJS.Timeout | undefined;
  #shown = "";
  #isClosed = false;

  constructor(shell: Shell, draw: () => void) {
    this.#shell = shell;
    this.#draw = draw;
    const { stage, panes, host, setup } = shell;
    shell.onPanesChange = () => this.#requestDraw();
    stage.onResize = ({ cols, rows }) => {
      panes.resize(cols, rows);
      this.#drawNow();
    };
    stage.onBackground = ({ effective }) => shell.attempt(() => panes.setTheme(setup.themeFor(effective ?? null)));
    host.on("change", () => this.#requestView());
    panes.setBanner(shell.options.banner ?? null);
    stage.onResize(stage.size);
  }

  close(): void {
    this.#isClosed = true;
    clearImmediate(this.#drawing);
    clearTimeout(this.#viewing);
    clearTimeout(this.#ticking);
  }

  /** A new goal or status never waits. */
  #requestView(): void {
    if (this.#isClosed) return;
    const goal = this.#shell.host.engine?.goal;
    const showing = `${goal?.id} ${goal?.status}`;
    if (showing === this.#shown) this.#viewing ??= setTimeout(() => this.#view(), VIEW_MS);
    else this.#view();
    this.#shown = showing;
  }

  /** Shows at once what was waiting to be shown, so that a key acts on the goal as it is. */
  flush(): void {
    if (this.#viewing !== undefined && !this.#isClosed) this.#view();
  }

  #view(): void {
    clearTimeout(this.#viewing);
    this.#viewing = undefined;
    const { host, panes, options } = this.#shell;
    const goal = host.engine?.record.view() ?? null;
    panes.show(goal);
    options.onGoal?.(goal);
  }

  #requestDraw(): void {
    if (!this.#isClosed) this.#drawing ??= setImmediate(() => this.#drawNow());
  }

  #drawNow(): void {
    clearImmediate(this.#drawing);
    clearTimeout(this.#ticking);
    this.#drawing = undefined;
    this.#draw();
    if (this.#shell.panes.ticking) {
      this.#ticking = setTimeout(() => this.#drawNow(), SECOND_MS - (Date.now() % SECOND_MS) + 1);
    }
  }
}

/** Lays the panes out beside Copilot. */
export function drawPanes({ stage, panes }: Shell): void {
  const { cols, rows } = panes.childSize;
  stage.setChildSize(cols, rows);
  stage.setSurfaces(panes.surfaces, panes.hasKeyboard ? (panes.cursor ?? "hidden") : null);
}
