import { createRequire } from "node:module";
import type { Widgets } from "blessed";

const load = createRequire(import.meta.url);

/** blessed stores a cell as packed attributes and a character. */
export type BlessedCell = [attributes: number, character: string];

export type Box = Widgets.BoxElement & { childBase: number };

/** Wraps a blessed screen that is attached to no terminal. */
export class OffScreen {
  // This replaces blessed's Program, which would compile terminfo, run `tmux -V` and hook the process's exit.
  private readonly program = {
    cols: 1,
    rows: 1,
    isAlt: true,
    options: {},
    tput: { unicode: true, numbers: {} },
    setupTput(): void {},
    on(): void {},
    clear(): void {},
  };
  private readonly screen: Widgets.Screen & { lines: BlessedCell[][] };

  constructor() {
    const Screen = load("blessed/lib/widgets/screen");
    // Tells blessed that its signal and exception handlers are installed, so that they never are.
    Screen._bound = true;
    this.screen = new Screen({ program: this.program });
    this.screen.draw = () => {};
    this.screen.alloc();
  }

  addBox(options: Widgets.BoxOptions): Box {
    const BoxWidget = load("blessed/lib/widgets/box");
    return new BoxWidget({ screen: this.screen, parent: this.screen, tags: false, wrap: false, ...options });
  }

  clear(width: number, height: number): void {
    this.program.cols = width;
    this.program.rows = height;
    this.screen.alloc();
  }

  render(): BlessedCell[][] {
    this.screen.render();
    return this.screen.lines;
  }
}
