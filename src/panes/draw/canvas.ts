import { TONES } from "../../config/theme";
import { CellCodec } from "./cell-codec";
import { textWidth } from "./cells";
import { bold, clip, type Line, lineWidth, pad, spaces } from "./lines";
import { type Box, OffScreen } from "./off-screen";
import {
  clamp,
  type Frame,
  INSETS,
  innerWidth,
  newScroll,
  type Page,
  type Point,
  type Rect,
  type Scroll,
} from "./page";
import { type Palette, styleOf } from "./palette";

/** All positions are in the terminal's coordinates. */
export interface Drawing {
  rect: Rect;
  rows: string[];
  cursor: Point | null;
  targets: (Rect & { click: () => void })[];
  scroll: Scroll;
}

export interface Placement {
  rect: Rect;
  frame: Frame;
  focused: boolean;
  scroll: Scroll;
}

export const ROW_MARGIN = 1;
const MAX_UNSEEN_LINES = 400;

/** Lays a page out in blessed boxes, and reads the result back as rows of text. */
class Canvas {
  private readonly screen = new OffScreen();
  private readonly border = this.screen.addBox({ width: "100%", height: "100%", border: "line" });
  private readonly divider = this.screen.addBox({ width: 1, height: "100%", ch: "│" });
  private readonly title = this.screen.addBox({});
  private readonly header = this.screen.addBox({});
  private readonly body = this.screen.addBox({
    scrollable: true,
    alwaysScroll: true,
    scrollbar: { ch: "┃" },
    style: { scrollbar: { fg: TONES.indexOf("muted") } },
  });
  private readonly footer = this.screen.addBox({});

  draw(page: Page, { rect, frame, focused, scroll }: Placement, palette: Palette): Drawing {
    const { left, vertical } = INSETS[frame];
    const width = innerWidth(frame, rect.width);
    const height = Math.max(0, rect.height - 2 * vertical);
    const { header, footer } = fitHeaderAndFooter(page, height);
    updateScroll(scroll, page.body, height - header.length - footer.length);

    const codec = new CellCodec();
    const drawing: Drawing = { rect, rows: [], cursor: null, targets: [], scroll };
    const fill = (box: Box, area: Rect, lines: Line[], top: number = 0): void => {
      box.hidden = area.height < 1 || area.x + area.width >= rect.width;
      if (box.hidden) return;
      // The box is one column wider than the text, since blessed keeps the last column for a scrollbar.
      Object.assign(box.position, { left: area.x, top: area.y, width: area.width + 1, height: area.height });
      const visible = lines.slice(top, top + area.height).map((line) => pad(line, area.width));
      for (const [row, line] of visible.entries()) locate(line, rect.x + area.x, rect.y + area.y + row, drawing);
      // Lines out of view are replaced by a scaled number of empty ones, so a long diff is cheap and the scrollbar is
      // still right.
      const unseen = (count: number): number => Math.ceil(count * Math.min(1, MAX_UNSEEN_LINES / lines.length)) || 0;
      const shown = visible.map((line) => codec.encode(line)).join("\n");
      box.setContent("\n".repeat(unseen(top)) + shown + "\n".repeat(unseen(lines.length - top - visible.length)));
      box.childBase = unseen(top);
    };

    this.screen.clear(rect.width, rect.height);
    const edge = TONES.indexOf(focused ? "accent" : "border");
    this.border.hidden = frame !== "border";
    this.border.style.border = { fg: edge };
    this.divider.hidden = frame !== "divider";
    this.divider.style.fg = edge;
    const title = frame === "border" && page.title ? clip([bold(` ${page.title}`)], width - 1) : [];
    fill(this.title, { x: left, y: 0, width: lineWidth(title), height: Math.min(1, title.length) }, [title]);
    fill(this.header, { x: left, y: vertical, width, height: header.length }, header);
    const bodyArea = { x: left, y: vertical + header.length, width: width + 1 };
    const body = page.body.map((line, index) => (Math.abs(index - scroll.top) < height ? clip(line, width) : line));
    fill(this.body, { ...bodyArea, height: scroll.height }, body, scroll.top);
    fill(this.footer, { x: left, y: vertical + height - footer.length, width, height: footer.length }, footer);

    drawing.rows = this.screen.render().map((cells) => codec.decode(cells, palette));
    return drawing;
  }
}

let canvas: Canvas | undefined;

/** blessed never frees a screen, so all drawings share one. */
export function drawPage(page: Page, placement: Placement, palette: Palette): Drawing {
  canvas ??= new Canvas();
  return canvas.draw(page, placement, palette);
}

/** One row needs no layout, so a shell with no goal never loads blessed. */
export function drawRow(line: Line, rect: Rect, palette: Palette): Drawing {
  const row = pad([spaces(ROW_MARGIN), ...line], rect.width);
  const parts = row.map(({ text, tone, bold, inverse }) => `\x1b[${styleOf(palette, tone, bold, inverse)}m${text}`);
  const drawing: Drawing = { rect, rows: [`${parts.join("")}\x1b[0m`], cursor: null, targets: [], scroll: newScroll() };
  locate(row, rect.x, rect.y, drawing);
  return drawing;
}

/** On a short screen the blank and spare lines go first, and the body keeps a third of the height. */
function fitHeaderAndFooter(
  { header = [], body, footer = [] }: Page,
  height: number,
): { header: Line[]; footer: Line[] } {
  const crowded = header.length + footer.length + Math.min(body.length, Math.ceil(height * 0.6)) > height;
  if (!crowded) return { header, footer };
  const room = height - Math.min(body.length, Math.ceil(height / 3));
  const filled = (lines: Line[]): Line[] => lines.filter((line) => line.some((part) => !part.spare));
  const keptFooter = filled(footer).slice(0, Math.max(0, room - Math.min(1, header.length)));
  return { header: filled(header).slice(0, room - keptFooter.length), footer: keptFooter };
}

function updateScroll(scroll: Scroll, body: Line[], height: number): void {
  if (scroll.reveal || scroll.height !== height) {
    const cursor = body.findIndex((line) => line.some((part) => part.cursor));
    const chosen = cursor >= 0 ? cursor : body.findIndex((line) => line.some((part) => part.selected));
    const margin = height > 4 ? 2 : 0;
    if (chosen >= 0) scroll.top = clamp(scroll.top, chosen + margin - height + 1, chosen - margin);
  }
  scroll.top = clamp(scroll.top, 0, body.length - height);
  scroll.height = height;
  scroll.reveal = false;
}

function locate(line: Line, left: number, y: number, drawing: Drawing): void {
  let x = left;
  for (const { text, cursor, click } of line) {
    const width = textWidth(text);
    if (cursor) drawing.cursor = { x, y };
    if (click) drawing.targets.push({ x, y, width, height: 1, click });
    x += width;
  }
}
