import type { FormKey } from "../../config/keys";
import { BLANK, wrap } from "../draw/lines";
import type { Page } from "../draw/page";
import { Field } from "../field";
import { Layer, type LayerHost } from "../layer";

export interface PromptOptions {
  title: string;
  question: string;
  verb: string;
  multiline?: boolean;
  initial?: string;
  submit(text: string): Promise<unknown>;
}

export class Prompt extends Layer<string> {
  readonly place = "centre";
  protected override readonly typing = true;
  private readonly field: Field;

  constructor(
    host: LayerHost,
    private readonly options: PromptOptions,
  ) {
    super(host);
    this.field = new Field(options.initial, "", options.multiline);
  }

  draw(width: number): Page {
    const { title, question, verb, multiline } = this.options;
    const hints = [...this.formHint("submit", verb), ...(multiline ? this.formHint("newLine", "new line") : [])];
    return {
      title,
      header: [BLANK],
      body: [...wrap(question, width), BLANK, ...this.field.drawBarred(width)],
      footer: this.footer(width, hints),
    };
  }

  protected handle(key: FormKey): void {
    if (key.does === "submit") this.submit();
    else this.field.press(key);
  }

  private submit(): void {
    const { value } = this.field;
    if (value === "") this.error = "Type something first.";
    else this.finishWith(value, () => this.options.submit(value));
  }
}
