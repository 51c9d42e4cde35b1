import type { FormAction, FormKey, ViewAction } from "../../config/keys";
import { BLANK, clickable, type Line, spare, wrap } from "../draw/lines";
import type { Page } from "../draw/page";
import { focusStep } from "../field";
import { Layer } from "../layer";

export interface FormRow {
  draw(width: number, focused: boolean): Line[];
  /** `next` moves the focus on; false leaves the key to the form. */
  press(key: FormKey): boolean | "next";
  /** Names what Enter does on this row, where it does not submit the form. */
  enter?(): string | undefined;
  hints?(): [FormAction, string][];
  help?: string;
}

export type FormPart = FormRow | Line;

/** In a form, Tab and the arrows move between the rows, and Enter submits. */
export abstract class Form<Result> extends Layer<Result> {
  readonly place = "centre";
  protected override readonly typing = true;
  protected focus: FormRow | undefined;
  protected abstract readonly title: string;
  protected abstract readonly verb: string;

  protected abstract parts(width: number): FormPart[];

  protected abstract submit(): void;

  draw(width: number): Page {
    const focused = this.focused;
    const body = this.parts(width).flatMap((part) => {
      if (Array.isArray(part)) return [part];
      return part.draw(width, part === focused).map((line) =>
        clickable(line, () => {
          this.focus = part;
        }),
      );
    });
    const hints = [
      ...this.formHint("submit", focused?.enter?.() ?? this.verb),
      ...this.formHint("nextField", "next"),
      ...(width >= 50 ? (focused?.hints?.() ?? []) : []).flatMap(([action, text]) => this.formHint(action, text)),
    ];
    const help = focused?.help && width >= 50 ? wrap(focused.help, width, { tone: "muted" }) : [];
    const footer = [BLANK, ...spare(help), ...this.footer(width, hints).slice(1)];
    return { title: this.title, header: [BLANK], body, footer };
  }

  protected handle(key: FormKey, action: ViewAction | undefined): void {
    const focused = this.focused;
    const outcome = focused?.press(key);
    if (outcome === true) return;
    if (!outcome && key.does === "submit") this.submit();
    else if (action === "pageUp" || action === "pageDown") this.scrollBy(action);
    else if (focused) {
      const rows = this.rows;
      this.focus = rows.at((rows.indexOf(focused) + (outcome === "next" ? 1 : focusStep(key))) % rows.length);
    }
  }

  private get rows(): FormRow[] {
    return this.parts(1).filter((part): part is FormRow => !Array.isArray(part));
  }

  private get focused(): FormRow | undefined {
    const { rows, focus } = this;
    return focus && rows.includes(focus) ? focus : rows[0];
  }
}
