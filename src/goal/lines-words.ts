// How the changed lines that need a person's eyes are put into words, wherever they are shown.
import type { Lines } from "./lines";
import { listSome, oneLine, plural } from "./text";

/** Lines that never ran, or a line whose mutant no test noticed. */
export interface Spot {
  kind: "unrun" | "survivor";
  file: string;
  from: number;
  to: number;
  /** A clause, such as "never ran". */
  words: string;
}

export const SPOT_MARKS: Readonly<Record<Spot["kind"], string>> = { unrun: "!", survivor: "?" };

/** What never ran comes first. */
export function spotsOf(lines: Lines | null | undefined): Spot[] {
  const quoted = (code: string): string => `\`${oneLine(code.replaceAll("`", "'"), 80)}\``;
  return [
    ...(lines?.unrun ?? []).map(({ file, from, to }): Spot => {
      const ranInPart = lines?.partly?.some((one) => one.file === file && from <= one.line && one.line <= to);
      return { kind: "unrun", file, from, to, words: ranInPart ? "part of this never ran" : "never ran" };
    }),
    ...(lines?.survivors ?? []).map(({ file, line, was, now }): Spot => {
      const words = `no test noticed when ${quoted(was)} ${now === "" ? "was dropped" : `became ${quoted(now)}`}`;
      return { kind: "survivor", file, from: line, to: line, words };
    }),
  ];
}

export function placeOf(spot: Spot): string {
  return `${spot.file}:${rangeOf(spot)}`;
}

export function rangeOf({ from, to }: Spot): string {
  return `${from}${to === from ? "" : `-${to}`}`;
}

/** One or two sentences with the counts. It is empty where no line of logic was measured. */
export function linesSummary(lines: Lines | null | undefined): string {
  if (!lines || lines.changed === 0) return "";
  const { changed, run, survivors, mutants = survivors.length } = lines;
  const ran = `The checks ran ${run} of ${plural(changed, "changed line")} of logic.`;
  const noticed = ` The tests noticed ${mutants - survivors.length} of ${plural(mutants, "fault")} put in on purpose.`;
  return mutants === 0 ? ran : ran + noticed;
}

export function unmeasuredWords(lines: Lines | null | undefined, why: string | undefined): string {
  const files = lines?.unmeasured ?? [];
  if (files.length === 0 && why === undefined) return "";
  const where = files.length > 0 ? ` of ${oneLine(listSome(files), 300)}` : "";
  return `It is not known which changed lines${where} ran${why === undefined ? "" : `: ${why.replace(/\.$/, "")}`}.`;
}
