export interface Marker {
  status: "achieved" | "blocked" | "continue";
  reason: string;
}

const STATUS_LINE = /^ {0,3}GOAL_STATUS: *(achieved|blocked|continue)\.?$/i;
const REASON_LINE = /^ {0,3}GOAL_REASON:(.*)$/i;
const ANY_VERDICT = /^[ \t#*_`-]*(?:[a-z]+ )?VERDICT[*_]*:[\s*_`]*(pass|fail|blocked)/gim;

/** The status marker, which counts only as the closing lines of a message. */
export function readMarker(message: string): Marker | undefined {
  const [last = "", before = ""] = closingLines(message, 2);
  const reason = REASON_LINE.exec(last)?.[1]?.trim();
  const status = STATUS_LINE.exec(reason === undefined ? last : before)?.[1]?.toLowerCase();
  if (status !== "achieved" && status !== "blocked" && status !== "continue") return undefined;
  return { status, reason: reason ?? "" };
}

/** The lines such as "R1: what shows it", with which an agent that has no goal tools covers the requirements. */
export function coverageIn(message: string): string[] {
  return [...message.replaceAll("**", "").matchAll(/^[ \t*-]*(R\d+:.{1,2000})/gm)].map(([, entry = ""]) =>
    entry.trim(),
  );
}

type VerdictWord = "pass" | "fail" | "blocked";

/** A lone FAIL counts wherever it stands, since proved work completes when there is no verdict. */
export function readVerdict(message: string): VerdictWord | undefined {
  const said = [...message.matchAll(ANY_VERDICT)].map(([, word = ""]) => word.toLowerCase());
  const onlyFails = said.length > 0 && said.every((word) => word === "fail");
  return closingVerdict(message) ?? (onlyFails ? "fail" : undefined);
}

function closingVerdict(message: string): VerdictWord | undefined {
  const [last = "", before = ""] = closingLines(message, 2);
  const pattern = /^ {0,3}(?:#+ )?VERDICT: *(pass|fail|blocked)\.?$/i;
  const verdict = pattern.exec(last)?.[1]?.toLowerCase();
  // A list of verdicts is the instructions repeated, not a judgement.
  if (pattern.test(before)) return undefined;
  return verdict === "pass" || verdict === "fail" || verdict === "blocked" ? verdict : undefined;
}

/** The last lines with text, last first and without bold marks; none when the message ends inside a code block. */
function closingLines(message: string, count: number): string[] {
  const all = message.split(/\r?\n/).filter((line) => line.trim() !== "");
  if (all.filter((line) => /^\s*(?:```|~~~)/.test(line)).length % 2 === 1) return [];
  return all
    .slice(-count)
    .reverse()
    .map((line) => line.replaceAll("**", "").trimEnd());
}
