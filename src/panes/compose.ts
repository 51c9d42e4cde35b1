import { type Drawing, drawPage, drawRow, ROW_MARGIN } from "./draw/canvas";
import { innerWidth, pageHeight, type Scroll } from "./draw/page";
import type { Palette } from "./draw/palette";
import { dialogRect, dialogWidth, lastRow, readingRect, type Size, type Split } from "./geometry";
import type { Layer } from "./layer";
import { type Overview, sidePage, statusLine } from "./views/overview";

export interface Composition {
  size: Size;
  split: Split;
  overview: Overview;
  layers: readonly Layer[];
  sideScroll: Scroll;
  dragging: boolean;
  palette: Palette;
}

/** Draws everything on screen, from the bottom layer up. Each drawing names the layer that it shows, if any. */
export function compose(composition: Composition): (Drawing & { layer?: Layer })[] {
  const { size, split, overview, layers } = composition;
  const top = layers.at(-1);
  const view = layers.findLast(({ place }) => place === "side");
  const drawings: (Drawing & { layer?: Layer })[] = [];
  // When neither the side pane nor the status line is visible, a notice or the prefix's hints use the last row.
  const usesLastRow =
    (overview.armed || overview.notice !== null) && size.rows > 1 && (!!view || (!split.side && !split.status));
  const viewSize = { ...size, rows: size.rows - (usesLastRow ? 1 : 0) };
  if (view) drawings.push(drawView(view, view === top, { ...composition, size: viewSize }));
  else if (split.side) drawings.push(...drawSide(composition));
  else if (split.status) drawings.push(drawStatus(composition));
  if (top && top !== view) drawings.push(drawDialog(top, composition));
  if (usesLastRow) drawings.push(drawStatus(composition));
  return drawings;
}

function drawSide({ split: { side }, overview, sideScroll, dragging, palette }: Composition): Drawing[] {
  if (!side || !overview.goal) return [];
  const page = sidePage(overview, overview.goal, innerWidth("divider", side.width), side.height);
  return [drawPage(page, { rect: side, frame: "divider", focused: dragging, scroll: sideScroll }, palette)];
}

function drawStatus({ size, overview, palette }: Composition): Drawing {
  return drawRow(statusLine(overview, Math.max(1, size.cols - 2 * ROW_MARGIN)), lastRow(size), palette);
}

function drawView(layer: Layer, focused: boolean, { size, split, palette }: Composition): Drawing & { layer: Layer } {
  const rect = readingRect(size, split);
  const page = layer.draw(innerWidth("divider", rect.width));
  return { ...drawPage(page, { rect, frame: "divider", focused, scroll: layer.scroll }, palette), layer };
}

function drawDialog(layer: Layer, { size, split, palette }: Composition): Drawing & { layer: Layer } {
  const place = layer.place === "bottom" ? "bottom" : "centre";
  const page = layer.draw(innerWidth("border", dialogWidth(place, split)));
  const rect = dialogRect(place, pageHeight(page, "border"), size, split);
  return { ...drawPage(page, { rect, frame: "border", focused: true, scroll: layer.scroll }, palette), layer };
}
