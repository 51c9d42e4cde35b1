import { BLANK, span, wrap } from "../draw/lines";
import type { Page } from "../draw/page";
import { Layer, type LayerHost } from "../layer";

export interface BusyDialog {
  signal: AbortSignal;
  update(text: string): void;
  done(): void;
}

export class Working extends Layer<"done"> {
  readonly place = "centre";
  private readonly cancelled = new AbortController();
  readonly work: BusyDialog = {
    signal: this.cancelled.signal,
    update: (text) => {
      this.text = text;
      this.host.changed();
    },
    done: () => this.close("done"),
  };

  constructor(
    host: LayerHost,
    private readonly title: string,
    private text: string,
  ) {
    super(host);
  }

  draw(width: number): Page {
    const body = wrap(this.text, width, { lead: [span("◐ ", "accent")], maxLines: 4 });
    return { title: this.title, header: [BLANK], body, footer: this.footer(width, []) };
  }

  override close(result: "done" | null = null): void {
    super.close(result);
    if (result === null) this.cancelled.abort();
  }

  protected handle(): void {}
}
