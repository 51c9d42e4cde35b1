import type { Key, ViewAction } from "../../config/keys";
import { revealControls } from "../draw/cells";
import { BLANK, clickable, muted, pointer, spaces, spare, wrap } from "../draw/lines";
import type { Page } from "../draw/page";
import { Layer, type LayerHost } from "../layer";

export interface Question {
  title: string;
  text: string;
  /** These are shown whole and set apart, as for the commands that trusting a config would run. */
  details?: string[];
}

export interface ChoiceOptions<Value> extends Question {
  choices: { value: Value; label: string; description?: string }[];
  /**
   * This choice is selected at first. Make it the harmless one, since the person may be typing when the dialog appears.
   */
  initial?: Value;
}

/** Picks one of a few choices. Only Enter or a click accepts. */
export class Choice<Value> extends Layer<Value> {
  readonly place = "centre";
  private selected: number;

  constructor(
    host: LayerHost,
    private readonly options: ChoiceOptions<Value>,
    private readonly submit: (value: Value) => Promise<unknown> = async () => {},
  ) {
    super(host);
    const initial = options.choices.findIndex(({ value }) => value === options.initial);
    this.selected = Math.max(0, initial);
  }

  draw(width: number): Page {
    const { title, text, details = [], choices } = this.options;
    const quoted = details.flatMap((detail) => wrap(revealControls(detail), width, { lead: [muted("  ▸ ")] }));
    const rows = choices.flatMap(({ label, description }, index) => {
      const selected = index === this.selected;
      const lead = [pointer(selected), muted(`${index + 1}. `)];
      return [
        ...wrap(label, width, { lead, tone: selected ? "accent" : "text", bold: selected }),
        ...spare(description ? wrap(description, width, { lead: [spaces(5)], tone: "muted" }) : []),
      ].map((line) => clickable(line, () => this.accept(index)));
    });
    const hints = [...(width >= 50 ? this.arrowsHint("select") : []), ...this.hintFor("select", "accept")];
    const error = this.errorLines(width);
    return {
      title,
      header: [BLANK],
      body: [...wrap(text, width), ...(quoted.length > 0 ? [BLANK, ...quoted] : [])],
      // The choices stay in view while a long list of details scrolls.
      footer: [BLANK, ...error, ...rows, BLANK, ...this.footer(width, hints).slice(1 + error.length)],
    };
  }

  protected handle(key: Key, action: ViewAction | undefined): void {
    const count = this.options.choices.length;
    if (action === "select") this.accept(this.selected);
    else if (/^[1-9]$/.test(key.name) && Number(key.name) <= count) this.selected = Number(key.name) - 1;
    // Letters that are bound to up and down are ignored, since the person may still be typing a sentence for Copilot.
    else if ((action === "up" || action === "down") && key.name.length > 1) {
      this.selected = this.step(this.selected, count, action);
    } else this.scrollBy(action);
  }

  private accept(index: number): void {
    const choice = this.options.choices[index];
    if (!choice) return;
    this.selected = index;
    this.finishWith(choice.value, () => this.submit(choice.value));
  }
}
