// `goalctl backlog review`: the shell's board, with the terminal to itself.
import type { Agent } from "../../agent/port";
import type { BacklogJournal } from "../../backlog/journal";
import type { PaneActions } from "../../panes/actions";
import type { ColourDepth } from "../../panes/draw/palette";
import { Panes } from "../../panes/panes";
import { SurfaceScreen } from "../../terminal/surface-screen";
import type { Terminal } from "../../terminal/terminal";
import type { Token } from "../../terminal/tokens";
import { loadSetup } from "../setup";
import { BoardActions } from "./board-actions";

/** How the person left the screen. `said` is what the last action did, if that ended the review. */
export interface ReviewEnd {
  next: "go-on" | "leave" | NodeJS.Signals;
  said?: string;
}

/** What other processes do to the backlog is shown this soon. */
const REFRESH_MS = 1000;

export async function reviewOnScreen(journal: BacklogJournal, agent: Agent, terminal: Terminal): Promise<ReviewEnd> {
  const { env } = agent;
  const { bindings, themeFor } = await loadSetup({ cwd: journal.backlog.root, env, copilotArgs: [] });
  const screen = new SurfaceScreen(terminal, () => ({ surfaces: panes.surfaces, cursor: panes.cursor }));
  const panes: Panes = new Panes({
    ...{ theme: themeFor(null), bindings, fillsScreen: true },
    colours: env.NO_COLOR ? 1 : (terminal.colourDepth(env) as ColourDepth),
    // No goal is open here, so the board calls none of these.
    actions: {} as PaneActions,
    onChange: () => screen.requestPaint(),
  });
  let review: Review | undefined;
  try {
    return await new Promise<ReviewEnd>((resolve) => {
      review = new Review(journal, agent, panes, resolve);
      void panes.openBoard().then(() => resolve({ next: "leave" }));
      screen.enter({
        onInput: (token) => route(token, panes),
        onResize: ({ cols, rows }) => panes.resize(cols, rows),
        onSignal: (next) => resolve({ next }),
      });
    });
  } finally {
    screen.leave();
    panes.dispose();
    await review?.close();
  }
}

class Review extends BoardActions {
  readonly trouble = null;
  readonly #timer = setInterval(() => this.refresh(), REFRESH_MS);

  constructor(
    journal: BacklogJournal,
    agent: Agent,
    private readonly panes: Pick<Panes, "setBoard">,
    private readonly finish: (end: ReviewEnd) => void,
  ) {
    super(journal, agent);
    this.show();
  }

  get warnings(): string[] {
    return this.view.warnings;
  }

  goOn(): void {
    this.finish({ next: "go-on" });
  }

  override async merge(squash: boolean): ReturnType<BoardActions["merge"]> {
    const result = await super.merge(squash);
    if (result.merged) this.finish({ next: "leave", said: result.text });
    return result;
  }

  override async openPullRequest(): Promise<string> {
    const said = await super.openPullRequest();
    this.finish({ next: "leave", said });
    return said;
  }

  close(): Promise<void> {
    clearInterval(this.#timer);
    return this.end("The review was left.");
  }

  protected show(): void {
    this.panes.setBoard(this);
  }

  /** The person is offered to go on once they have seen every item. */
  protected onWork(): void {}
}

function route(token: Token, panes: Panes): void {
  if (token.type === "key" || token.type === "paste") panes.press(token.key);
  if (token.type !== "mouse") return;
  const { action, button, x, y } = token.mouse;
  if (action === "wheel-up" || action === "wheel-down" || (action === "press" && button === "left"))
    panes.mouse({ kind: action, x, y });
}
