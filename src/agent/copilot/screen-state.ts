import type { AgentMode } from "../../goal/activity";

/** Copilot's visible screen, one string a row. */
export interface Screen {
  lines: readonly string[];
  cursorX: number;
  cursorY: number;
  cursorHidden: boolean;
}

export interface ScreenState {
  /** Type only into `idle` with no draft, and interrupt only `busy`. */
  state: "idle" | "busy" | "dialog" | "shell" | "unknown";
  /** What shows in the input box; a long paste shows as a label. Typed white space counts. */
  draft: string;
  /** Null when the footer does not show it. */
  mode: AgentMode | null;
  /** Busy only with background shells or agents. A submitted prompt stays queued until they end. */
  waiting?: true;
}

// The box is shaded where the terminal answers colour queries, and lies between two rules elsewhere.
const BOX_EDGE = /^(?:╻▄{9}|╹▀{9}|─{10})/;
const BOX_START = /^[┃❯!]/;
const TEXT_COLUMN = 2;
// The activity takes the mode's place in the footer, or follows it. A screen reader gets no spinner.
const SPINNER = /(?:^|\s)[○◎◉●](?:\s|$)/;
const AT_WORK = /(?:^|· +)(?:Working|Waiting for)\b|\besc (?:interrupt|edit prompt|stop agents)/;
const LOADING = /(?:^|[·○◎◉●] +)Loading\b/;
const BACKGROUND = /\bWaiting for(?: backg| +·)/;
const SHELL = /(?:^|· )Shell\b|exit shell mode/;
const SHELL_PLACEHOLDER = /^Execute shell command$/;
const MODE = /(?:^|· )(Interactive|Plan|Autopilot)\b/;
const DIALOG = /\b(?:esc (?:to )?cancel|enter (?:to )?(?:accept|select|confirm))|Copilot needs information/i;
const DIALOG_HINT_ROWS = 6;

/** Reads what Copilot is doing from its screen. Whatever it does not recognise is `unknown`, never `idle`. */
export function readScreen(screen: Screen): ScreenState {
  const box = inputBox(screen);
  if (box === undefined) return { state: showsDialog(screen.lines) ? "dialog" : "unknown", draft: "", mode: null };

  const { rows, footer } = box;
  if (rows[0]?.startsWith("!") || SHELL.test(footer))
    return { state: "shell", draft: draftOf(rows, screen).replace(SHELL_PLACEHOLDER, ""), mode: null };
  const mode = (MODE.exec(footer)?.[1]?.toLowerCase() ?? null) as AgentMode | null;
  const shown = { state: stateOf(footer), draft: draftOf(rows, screen), mode };
  return BACKGROUND.test(footer) ? { ...shown, waiting: true } : shown;
}

function stateOf(footer: string): ScreenState["state"] {
  if (AT_WORK.test(footer)) return "busy";
  // No turn is running yet, so Ctrl+C would arm the exit.
  if (LOADING.test(footer)) return "unknown";
  if (SPINNER.test(footer)) return "busy";
  return MODE.test(footer) ? "idle" : "unknown";
}

/** The framed box that holds the cursor, with the footer below it. */
function inputBox({ lines, cursorY, cursorHidden }: Screen): { rows: string[]; footer: string } | undefined {
  if (cursorHidden) return undefined;
  const top = lines.findLastIndex((line, y) => y < cursorY && BOX_EDGE.test(line));
  const bottom = lines.findIndex((line, y) => y > cursorY && BOX_EDGE.test(line));
  if (top === -1 || bottom === -1) return undefined;
  const rows = lines.slice(top + 1, bottom);
  const below = lines.slice(bottom + 1).map((line) => line.trim());
  const footer = below.filter(Boolean).join(" · ");
  return BOX_START.test(rows[0] ?? "") && footer !== "" ? { rows, footer } : undefined;
}

function draftOf(rows: readonly string[], { cursorX }: Screen): string {
  const text = rows.map((row) => row.slice(TEXT_COLUMN).trimEnd()).join("\n");
  // Typed spaces show only in where the cursor is.
  return text || " ".repeat(Math.max(0, cursorX - TEXT_COLUMN));
}

function showsDialog(lines: readonly string[]): boolean {
  const written = lines.filter((line) => line.trim() !== "");
  return DIALOG.test(written.slice(-DIALOG_HINT_ROWS).join(" "));
}
