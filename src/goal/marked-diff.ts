import type { Spot } from "./lines-words";

export type DiffRow =
  | { kind: "file"; text: string; name: string; added: number; removed: number }
  /** `other` is a note, such as a change of mode. */
  | { kind: "header" | "hunk" | "other"; text: string }
  /** `number` is in the new file, so a removed line has none. `ends` is set on the last line of its spot. */
  | { kind: "+" | "-" | " "; text: string; number?: number; spot?: Spot; ends?: boolean };

/** Reads a unified diff, and finds the lines of each spot in it. */
export function markDiff(diff: string, spots: readonly Spot[]): DiffRow[] {
  const rows: DiffRow[] = [];
  const lastRows = new Map<Spot, { ends?: boolean }>();
  let file: Extract<DiffRow, { kind: "file" }> | undefined;
  let inFile: Spot[] = [];
  let next: number | undefined;
  for (const text of diff.replace(/\n+$/, "").split("\n")) {
    const sign = text.charAt(0);
    if (text.startsWith("diff --git ")) {
      const [, from = text, to = text] = /^diff --git "?a\/(.*?)"? "?b\/(.*?)"?\r?$/.exec(text) ?? [];
      file = { kind: "file", text, name: from === to ? to : `${from} → ${to}`, added: 0, removed: 0 };
      [inFile, next] = [spots.filter((spot) => spot.file === to), undefined];
      rows.push(file);
    } else if (text.startsWith("@@")) {
      next = Number(/ \+(\d+)/.exec(text)?.[1] ?? 1);
      rows.push({ kind: "hunk", text });
    } else if (next !== undefined && (sign === "+" || sign === "-" || sign === " ")) {
      const number = sign === "-" ? undefined : next++;
      const spot =
        sign === "+" ? inFile.find(({ from, to }) => from <= Number(number) && Number(number) <= to) : undefined;
      const row = { kind: sign, text, number, spot, ends: false } as const;
      if (spot !== undefined) lastRows.set(spot, row);
      if (file !== undefined && sign !== " ") file[sign === "+" ? "added" : "removed"] += 1;
      rows.push(row);
    } else rows.push({ kind: file !== undefined && /^(index |--- |\+\+\+ )/.test(text) ? "header" : "other", text });
  }
  for (const row of lastRows.values()) row.ends = true;
  return rows;
}
