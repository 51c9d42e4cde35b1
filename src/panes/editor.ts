import type { FormAction, FormKey, Key } from "../config/keys";
import { plainText } from "../goal/text";
import { displayText, textWidth } from "./draw/cells";

export interface Editor {
  text: string;
  cursor: number;
}

/** `start` is the offset of a wrapped row's first character, and `end` is just past its last. */
export interface Row {
  start: number;
  end: number;
}

type Motion = (editor: Editor) => number;

const WINDOW = 256;
const segmenter = new Intl.Segmenter();
const graphemeAt = (text: string, offset: number): Intl.SegmentData | undefined =>
  segmenter.segment(text).containing(offset);

const left: Motion = ({ text, cursor }) => graphemeAt(text, cursor - 1)?.index ?? 0;
const right: Motion = ({ text, cursor }) => cursor + (graphemeAt(text, cursor)?.segment.length ?? 0);
const lineStart: Motion = ({ text, cursor }) => text.slice(0, cursor).lastIndexOf("\n") + 1;
const lineEnd: Motion = ({ text, cursor }) => `${text}\n`.indexOf("\n", cursor);
const wordLeft: Motion = (editor) => skipWord(editor, left);
const wordRight: Motion = (editor) => skipWord(editor, right);

type Motions = Readonly<Partial<Record<FormAction, Motion>>>;

const MOVES: Motions = {
  cursorLeft: left,
  cursorRight: right,
  lineStart,
  lineEnd,
  wordLeft,
  wordRight,
  textStart: () => 0,
  textEnd: ({ text }) => text.length,
};
const DELETIONS: Motions = {
  deleteLeft: left,
  deleteRight: right,
  deleteWordLeft: wordLeft,
  deleteWordRight: wordRight,
  deleteToLineStart: lineStart,
  deleteToLineEnd: lineEnd,
};

export function editorOf(text: string): Editor {
  const plain = plainText(text);
  return { text: plain, cursor: plain.length };
}

/** Applies a key. Returns undefined for a key that the editor does not handle, such as `cursorUp` on the first row. */
export function edit(editor: Editor, key: FormKey, width: number, multiline: boolean): Editor | undefined {
  const { does } = key;
  const move = does && MOVES[does];
  if (move) return { ...editor, cursor: move(editor) };
  const deletion = does && DELETIONS[does];
  if (deletion) return replace(editor, deletion(editor), "");
  if (does === "cursorUp" || does === "cursorDown") return moveByRow(editor, does === "cursorUp" ? -1 : 1, width);
  if (does === "newLine") return multiline ? replace(editor, editor.cursor, "\n") : undefined;
  const typed = typedText(key);
  if (typed === "") return undefined;
  return replace(editor, editor.cursor, multiline ? typed : typed.replace(/\n+$/, "").replaceAll("\n", " "));
}

export function typedText({ name, text }: Key): string {
  if (name === "space") return " ";
  return /^(ctrl|alt)\+.|^(shift\+)?(tab|enter)$/.test(name) ? "" : plainText(text);
}

/** Wraps at spaces where it can. The end of a wrapped row is also the start of the next. */
export function rowsOf(text: string, width: number): Row[] {
  const rows: Row[] = [];
  let lineAt = 0;
  for (const line of text.split("\n")) {
    let start = lineAt;
    let afterSpace = start;
    let used = 0;
    for (const { segment, index } of graphemesOf(line)) {
      const at = lineAt + index;
      const cells = cellsBetween(segment, 0, segment.length);
      while (used + cells > width && at > start) {
        const end = afterSpace > start ? afterSpace : at;
        rows.push({ start, end });
        start = end;
        used = cellsBetween(text, start, at);
      }
      used += cells;
      if (segment === " ") afterSpace = at + 1;
    }
    rows.push({ start, end: lineAt + line.length });
    lineAt += line.length + 1;
  }
  return rows;
}

export function rowAt(rows: Row[], cursor: number): number {
  return rows.findLastIndex(({ start }) => start <= cursor);
}

/** Segments a window at a time, since V8 takes time for each segment in proportion to the whole text. */
function* graphemesOf(line: string): Generator<{ segment: string; index: number }> {
  let offset = 0;
  while (offset < line.length) {
    const window = line.slice(offset, offset + WINDOW);
    const found = /^[ -~]*$/.test(window)
      ? [...window]
      : Array.from(segmenter.segment(window), ({ segment }) => segment);
    // The window may have cut the last grapheme, or the last two if it split a surrogate pair.
    const whole = offset + WINDOW < line.length ? found.slice(0, Math.max(1, found.length - 2)) : found;
    for (const segment of whole) {
      yield { segment, index: offset };
      offset += segment.length;
    }
  }
}

function moveByRow({ text, cursor }: Editor, step: number, width: number): Editor | undefined {
  const rows = rowsOf(text, width);
  const index = rowAt(rows, cursor);
  const target = rows[index + step];
  if (!target) return undefined;
  const column = cellsBetween(text, rows[index]?.start ?? 0, cursor);
  let at = target.start;
  while (at < target.end) {
    const next = right({ text, cursor: at });
    if (cellsBetween(text, target.start, next) > column || rowAt(rows, next) !== index + step) break;
    at = next;
  }
  return { text, cursor: at };
}

function replace({ text, cursor }: Editor, other: number, inserted: string): Editor {
  const before = text.slice(0, Math.min(cursor, other)) + inserted;
  const joined = before + text.slice(Math.max(cursor, other));
  // The text on both sides of the edit may have joined into one grapheme, and the cursor must not be inside it.
  const fused = graphemeAt(joined, before.length);
  const inside = fused !== undefined && fused.index < before.length;
  return { text: joined, cursor: inside ? fused.index + fused.segment.length : before.length };
}

function skipWord({ text, cursor }: Editor, step: Motion): number {
  let at = cursor;
  let inWord = false;
  for (;;) {
    const next = step({ text, cursor: at });
    const isWord = /[\p{L}\p{N}_\p{Extended_Pictographic}]/u.test(text.slice(Math.min(at, next), Math.max(at, next)));
    if (next === at || (inWord && !isWord)) return at;
    inWord = isWord;
    at = next;
  }
}

function cellsBetween(text: string, start: number, end: number): number {
  return textWidth(displayText(text.slice(start, end)));
}
