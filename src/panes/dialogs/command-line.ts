import type { FormKey } from "../../config/keys";
import { bold, type Line, span, wrap } from "../draw/lines";
import type { Page } from "../draw/page";
import { Field } from "../field";
import { Layer, type LayerHost } from "../layer";

const VERBS: Readonly<Record<string, string>> = {
  view: "Show the whole goal",
  set: "Change a setting: set NAME VALUE",
  pause: "Pause after this turn",
  resume: "Go on, or take up a goal left open here",
  complete: "Close it, if it is shown to be done",
  blocked: "Mark it blocked: blocked REASON",
  clear: "Cancel it; the files stay as they are",
  plan: "Have it planned as several commits: plan OBJECTIVE",
  next: "Add a goal to the backlog: next OBJECTIVE",
  run: "Hand it to a background worker",
  swarm: "Hand it to several background workers",
  stop: "Stop the background workers",
  here: "Bring it back to this session",
  continue: "The same as resume",
  on: "The same as resume",
  off: "The same as pause",
};
/** When more verbs than this match, only their names are listed. */
const MOST_EXPLAINED = 3;

export class CommandLine extends Layer<string> {
  readonly place = "bottom";
  protected override readonly typing = true;
  private field: Field;
  private recalled: number;
  private unsent = "";

  /** `history` holds the session's earlier lines, and a submitted line is added to it. */
  constructor(
    host: LayerHost,
    initialText: string,
    private readonly history: string[],
  ) {
    super(host);
    this.field = fieldOf(initialText);
    this.recalled = history.length;
  }

  draw(width: number): Page {
    const verbs = this.matching();
    const hints = [
      ...this.formHint("submit", "run"),
      ...(this.completions().length === 1 ? this.formHint("nextField", "complete") : []),
      ...(this.history.length > 0 ? this.formHint("cursorUp", "earlier") : []),
    ];
    return {
      body: [...this.field.draw(width, true, [bold("/goal ", "accent")]), ...verbLines(verbs, width)],
      footer: this.footer(width, hints),
    };
  }

  protected handle(key: FormKey): void {
    if (this.field.press(key)) return;
    const [verb, another] = this.completions();
    if (key.does === "submit") this.submit();
    else if (key.does === "nextField" && verb && !another) this.field = fieldOf(`${verb} `);
    else if (key.does === "cursorUp") this.recall(this.recalled - 1);
    else if (key.does === "cursorDown") this.recall(this.recalled + 1);
  }

  private matching(): string[] {
    return Object.keys(VERBS).filter((verb) => verb.startsWith(this.field.value));
  }

  private completions(): string[] {
    return this.matching().filter((verb) => verb !== this.field.value);
  }

  private recall(index: number): void {
    if (index < 0 || index > this.history.length) return;
    if (this.recalled === this.history.length) this.unsent = this.field.value;
    this.recalled = index;
    this.field = fieldOf(this.history[index] ?? this.unsent);
  }

  private submit(): void {
    const line = this.field.value;
    if (line !== "" && line !== this.history.at(-1)) this.history.push(line);
    this.recalled = this.history.length;
    this.finishWith(line, () => this.host.actions.submitCommand(line));
  }
}

function verbLines(verbs: readonly string[], width: number): Line[] {
  if (verbs.length > MOST_EXPLAINED) return wrap(verbs.join("  "), width, { tone: "muted" });
  return verbs.flatMap((verb) => wrap(VERBS[verb] ?? "", width, { lead: [span(verb.padEnd(10))], tone: "muted" }));
}

function fieldOf(text: string): Field {
  return new Field(text, "an objective with goal flags, or:", true);
}
