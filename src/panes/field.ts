import type { FormKey } from "../config/keys";
import { type Line, lineWidth, muted, spaces, span } from "./draw/lines";
import { type Editor, edit, editorOf, type Row, rowAt, rowsOf } from "./editor";

export class Field {
  private editor: Editor;
  private width = 80;
  private wrapped: { text: string; width: number; rows: Row[] } | undefined;

  constructor(
    text: string = "",
    private readonly placeholder: string = "",
    private readonly multiline: boolean = false,
  ) {
    this.editor = editorOf(text);
  }

  get value(): string {
    return this.editor.text.trim();
  }

  press(key: FormKey): boolean {
    const edited = edit(this.editor, key, this.width, this.multiline);
    this.editor = edited ?? this.editor;
    return edited !== undefined;
  }

  /** `lead` starts the first row, and `gutter` the others. */
  draw(width: number, focused: boolean, lead: Line, gutter: Line = [spaces(lineWidth(lead))]): Line[] {
    const { text, cursor } = this.editor;
    if (text === "") return [[...lead, { ...muted(this.placeholder || " "), cursor: focused }]];
    // The last cell is kept for the cursor.
    this.width = Math.max(2, width - lineWidth(lead) - 1);
    if (this.wrapped?.text !== text || this.wrapped.width !== this.width) {
      this.wrapped = { text, width: this.width, rows: rowsOf(text, this.width) };
    }
    const cursorRow = focused ? rowAt(this.wrapped.rows, cursor) : -1;
    return this.wrapped.rows.map(({ start, end }, index) => [
      ...(index === 0 ? lead : gutter),
      ...(index === cursorRow
        ? [span(text.slice(start, cursor)), span(text.slice(cursor, end) || " ", "text", { cursor: true })]
        : [span(text.slice(start, end))]),
    ]);
  }

  /** Draws the text behind a bar, like Copilot's own prompt. */
  drawBarred(width: number, focused: boolean = true): Line[] {
    const bar = [focused ? span("┃ ", "accent") : span("│ ", "border")];
    return this.draw(width, focused, bar, bar);
  }
}

/** Says how far a key moves the focus in a form, when no field has handled it. */
export function focusStep({ does }: FormKey): number {
  if (does === "cursorDown" || does === "nextField") return 1;
  return does === "cursorUp" || does === "previousField" ? -1 : 0;
}
