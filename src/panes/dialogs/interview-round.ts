import type { FormKey, ViewAction } from "../../config/keys";
import { BLANK, clickable, type Line, muted, pointer, spaces, span, wrap } from "../draw/lines";
import { clamp, type Page } from "../draw/page";
import { Field, focusStep } from "../field";
import { Layer, type LayerHost } from "../layer";

export interface InterviewQuestion {
  question: string;
  recommended: string;
}

export interface InterviewAnswers {
  /** Each answer is what the person typed, or else the recommended answer. */
  answers: string[];
  /** The person wants the draft now, with no further round. */
  finish: boolean;
}

export class InterviewRound extends Layer<InterviewAnswers> {
  readonly place = "centre";
  protected override readonly typing = true;
  private readonly fields: Field[];
  private readonly endings: string[];
  private selected = 0;

  constructor(
    host: LayerHost,
    private readonly questions: InterviewQuestion[],
    private readonly round: number,
    private readonly first: number,
  ) {
    super(host);
    this.fields = questions.map(() => new Field("", "or type your own answer", true));
    this.endings = ["Send these answers", ...(round > 1 ? ["Finish: draft the goal now"] : [])];
  }

  draw(width: number): Page {
    const rows = [
      ...this.questions.map((question, index) => [...this.questionLines(question, index, width), BLANK]),
      ...this.endings.map((label, index) => {
        const selected = this.selected === this.fields.length + index;
        return [[pointer(selected), span(label, selected ? "accent" : "text", { bold: selected })]];
      }),
    ];
    const body = rows.flatMap((lines, index) =>
      lines.map((line) =>
        clickable(line, () => {
          this.selected = index;
          if (index >= this.fields.length) this.advance();
        }),
      ),
    );
    const hints = [...this.formHint("submit", "accept"), ...this.arrowsHint("move")];
    return { title: `Interview, round ${this.round}`, header: [BLANK], body, footer: this.footer(width, hints) };
  }

  protected handle(key: FormKey, action: ViewAction | undefined): void {
    if (this.fields[this.selected]?.press(key)) return;
    if (key.does === "submit") this.advance();
    else if (action === "pageUp" || action === "pageDown") this.scrollBy(action);
    else this.selected = clamp(this.selected + focusStep(key), 0, this.fields.length + this.endings.length - 1);
  }

  private advance(): void {
    if (this.selected < this.fields.length) this.selected += 1;
    else {
      const answers = this.questions.map(({ recommended }, index) => this.fields[index]?.value || recommended);
      this.close({ answers, finish: this.selected > this.fields.length });
    }
  }

  private questionLines({ question, recommended }: InterviewQuestion, index: number, width: number): Line[] {
    const field = this.fields[index];
    const selected = index === this.selected;
    const taken = field?.value === "";
    const answer = field && (selected || !taken) ? field.drawBarred(width - 5, selected) : [];
    return [
      ...wrap(question, width, { lead: [pointer(selected), muted(`${this.first + index}. `)], bold: selected }),
      ...wrap(`${recommended} (recommended)`, width, {
        lead: [spaces(5), taken ? span("● ", "success") : muted("○ ")],
        tone: taken && selected ? "text" : "muted",
      }),
      ...answer.map((line) => [spaces(5), ...line]),
    ];
  }
}
