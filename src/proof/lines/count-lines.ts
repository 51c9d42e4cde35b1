import type { Lines } from "../../goal/lines";
import type { ProbedFile, ProbedPiece } from "./probe-file";

/** The test files that ran each probe, by its number. A probe that never ran is missing. */
export type Hits = ReadonlyMap<number, ReadonlySet<string>>;

export type UncalledFunction = NonNullable<ProbedPiece["within"]> & { path: string };

export function readHits(notes: string): Hits {
  const hits = new Map<number, Set<string>>();
  for (const [, id, test = ""] of notes.matchAll(/^(\d+)\t(.*)$/gm)) {
    hits.set(Number(id), (hits.get(Number(id)) ?? new Set<string>()).add(test.replaceAll("\\", "/")));
  }
  return hits;
}

/** How much of each changed line of logic ran, by its row and in order. */
export function rowsOf({ probes }: ProbedFile, hits: Hits): Map<number, "all" | "part" | "none"> {
  const rows = new Map<number, "all" | "part" | "none">();
  for (const probe of probes) {
    const ran = hits.has(probe.id) ? "all" : "none";
    for (const row of probe.rows) rows.set(row, (rows.get(row) ?? ran) === ran ? ran : "part");
  }
  return new Map([...rows].sort(([one], [other]) => one - other));
}

export function countLines(files: readonly ProbedFile[], hits: Hits): Lines {
  const lines: Lines = { changed: 0, run: 0, unrun: [], survivors: [] };
  for (const file of files) {
    let open: Lines["unrun"][number] | undefined;
    for (const [row, ran] of rowsOf(file, hits)) {
      lines.changed += 1;
      if (ran === "part") lines.partly = [...(lines.partly ?? []), { file: file.path, line: row + 1 }];
      if (ran === "all") lines.run += 1;
      // A range holds only lines that never ran, so that none beside them is marked.
      else if (open?.to === row) open.to = row + 1;
      else {
        open = { file: file.path, from: row + 1, to: row + 1 };
        lines.unrun.push(open);
      }
    }
  }
  return lines;
}

/** The changed functions that were never entered, without those inside one of them. */
export function uncalledIn({ path, probes }: ProbedFile, hits: Hits): UncalledFunction[] {
  const functions = new Map(probes.flatMap(({ within }) => (within ? [[within.start, within] as const] : [])));
  const ran = probes.flatMap(({ id, within }) => (within && hits.has(id) ? within : []));
  const uncalled = [...functions.values()].filter(
    ({ start, end }) => !ran.some((one) => one.start >= start && one.end <= end),
  );
  return uncalled
    .filter((inner) => !uncalled.some(({ start, end }) => start < inner.start && inner.end <= end))
    .map((one) => ({ ...one, path }));
}
