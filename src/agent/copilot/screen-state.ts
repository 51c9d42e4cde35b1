import type { AgentMode } from "../../goal/activity";

/** Copilot's visible screen, with one string for each row. */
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
  /** It is null when the footer does not show it. */
  mode: AgentMode | null;
  /** Copilot is busy only with background shells or agents. A submitted prompt stays queued until they end. */
  waiting?: true;
  /** This is set in Vim mode. In `normal` Copilot ignores a paste, and takes letters as commands. */
  vim?: "normal" | "insert";
  /** Copilot's stash holds a draft. It has room for one only. */
  stashed?: true;
  title?: string;
  /** A prompt or a command waits for the turn to end. */
  queued?: true;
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
// The conversation is indented, so nothing that the agent writes can look like this.
const QUEUED = /^Queued \(\d+\)/;
const DIALOG = /\b(?:esc (?:to )?cancel|enter (?:to )?(?:accept|select|confirm))|Copilot needs information/i;
const DIALOG_HINT_ROWS = 6;
const APPROVES = /· (?:Allow All|Assisted)\b/;
const VIM = /^-- (NORMAL|INSERT) --/;
const STASHED = /\bstashed\b/;
const ERROR_MARK = /^\s*✗ +/;

/** Reads what Copilot is doing from its screen. Whatever it does not recognise is `unknown`, never `idle`. */
export function readScreen(screen: Screen): ScreenState {
  const box = inputBox(screen);
  if (box === undefined) return withoutBox(screen.lines);

  const { rows, footer } = box;
  if (rows[0]?.startsWith("!") || SHELL.test(footer))
    return { state: "shell", draft: draftOf(rows, screen).replace(SHELL_PLACEHOLDER, ""), mode: null };
  const vim = VIM.exec(footer)?.[1]?.toLowerCase() as ScreenState["vim"];
  return {
    state: stateOf(footer),
    draft: draftOf(rows, screen),
    mode: (MODE.exec(footer)?.[1]?.toLowerCase() ?? null) as AgentMode | null,
    ...(BACKGROUND.test(footer) && { waiting: true }),
    ...(screen.lines.some((line) => QUEUED.test(line)) && { queued: true }),
    ...(vim !== undefined && { vim }),
    ...(STASHED.test(footer) && { stashed: true }),
  };
}

/** Copilot's last entry above the input box, if that is an error. Some errors never reach the transcript. */
export function lastError({ lines, cursorY }: Screen): string | undefined {
  const above = lines.slice(0, cursorY);
  const start = above.findLastIndex((line) => /^ {0,2}[✗●❯] /.test(line));
  if (!ERROR_MARK.test(above[start] ?? "")) return undefined;
  const end = above.findIndex((line, y) => y > start && !/^ {2,}\S/.test(line));
  const entry = above.slice(start, end === -1 ? undefined : end);
  return entry.map((line) => line.replace(ERROR_MARK, "").replace(/┃$/, "").trim()).join(" ");
}

/** Whether the footer says that Copilot approves tools by itself. The person can switch that on at any time. */
export function approvesTools(screen: Screen): boolean {
  return APPROVES.test(inputBox(screen)?.footer ?? "");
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
  // Copilot's footer is one row. The rows below it are the person's own status line, which can say anything.
  const footer = lines.find((line, y) => y > bottom && line.trim() !== "")?.trim() ?? "";
  return BOX_START.test(rows[0] ?? "") && footer !== "" ? { rows, footer } : undefined;
}

function draftOf(rows: readonly string[], { cursorX }: Screen): string {
  const text = rows.map((row) => row.slice(TEXT_COLUMN).trimEnd()).join("\n");
  // A draft of spaces shows only in the cursor's position.
  return text || " ".repeat(Math.max(0, cursorX - TEXT_COLUMN));
}

function withoutBox(lines: readonly string[]): ScreenState {
  const written = lines.filter((line) => line.trim() !== "");
  // The person's status line can follow the dialog's frame.
  const ends = [written.length, written.findLastIndex((line) => line.startsWith("╰"))];
  const hints = ends.flatMap((end) => written.slice(Math.max(0, end - DIALOG_HINT_ROWS), Math.max(0, end)));
  if (!DIALOG.test(hints.join(" "))) return { state: "unknown", draft: "", mode: null };
  const top = written.findLastIndex((line) => line.startsWith("╭"));
  const title = top === -1 ? undefined : written[top + 1]?.replaceAll("│", "").trim();
  return { state: "dialog", draft: "", mode: null, ...(title ? { title } : {}) };
}
