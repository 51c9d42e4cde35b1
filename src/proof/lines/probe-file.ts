import { createHash } from "node:crypto";
import { ecosystemOf } from "../../ecosystems/registry";
import { insert, readSyntax } from "../code/syntax";
import { type Mutation, mutationsOf } from "./mutations";
import { type Piece, piecesIn } from "./pieces";

export interface ProbedFile {
  path: string;
  text: string;
  /** The number that is noted when the file loads. Those of its probes follow it. */
  loaded: number;
  probes: ProbedPiece[];
}

export interface ProbedPiece {
  id: number;
  /** Its changed lines of logic, from 0. The first piece of a changed function has a probe even if it has none. */
  rows: number[];
  within: { name: string; start: number; end: number; row: number } | undefined;
  mutations: Mutation[];
}

export interface ProbePlan {
  /** The file of notes, and the first number that is free. */
  notes: string;
  firstId: number;
  changed: ReadonlySet<number>;
  oldParts: ReadonlySet<string>;
}

/** Null for a file that cannot be parsed. With no changed line, a file only notes that it loads. */
export function probeFile(path: string, text: string, plan: ProbePlan): Promise<ProbedFile | null> {
  const { notes, firstId: loaded, changed, oldParts } = plan;
  const probing = ecosystemOf(path)?.syntax?.probes;
  const name = `_probe${createHash("sha256").update(path).digest("hex").slice(0, 8)}`;
  return readSyntax(path, text, (root) => {
    const all = probing && piecesIn(root, probing, changed, oldParts);
    if (!all) return null;
    const pieces = worthProbing(all).map((piece, at) => ({ ...piece, id: loaded + 1 + at }));
    const wrappings = pieces.map(({ probe, id, node }) => probe(probing.call(name, id, node)));
    const isNeeded = pieces.length > 0 || !probing.compiled;
    const insertions = [
      // Where several fall in one place, inner pieces close first and outer ones open first.
      ...wrappings.flatMap(([, close]) => close ?? []).reverse(),
      ...(isNeeded ? probing.define(root, { name, notes, loaded, size: loaded + 1 + pieces.length }) : []),
      ...wrappings.map(([open]) => open),
    ];
    return { path, text: insert(text, insertions), loaded, probes: pieces.map(withoutNodes) };
  });
}

function worthProbing(pieces: readonly Piece[]): Piece[] {
  const unentered = new Set(pieces.flatMap(({ rows, within }) => (rows.size > 0 && within ? within.node.id : [])));
  return pieces.filter(
    ({ rows, within }) => (within !== undefined && unentered.delete(within.node.id)) || rows.size > 0,
  );
}

function withoutNodes(piece: Piece & { id: number }): ProbedPiece {
  const { id, rows, within } = piece;
  return {
    id,
    rows: [...rows],
    within: within && {
      name: within.name,
      start: within.node.startIndex,
      end: within.node.endIndex,
      row: within.node.startPosition.row,
    },
    mutations: mutationsOf(piece),
  };
}
