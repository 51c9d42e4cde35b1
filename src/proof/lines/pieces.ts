import type { Probe, Probing } from "../../ecosystems/shared/probing";
import { type FunctionNode, functionsIn } from "../code/functions";
import { inFileTests } from "../code/in-file-tests";
import { childrenOf, essenceOf, type Node } from "../code/syntax";

/** A statement or a branch, without the statements and branches inside it. All of its tokens run together. */
export interface Piece {
  node: Node;
  probe: Probe;
  /** The function that it is in. A callback counts as part of the function that passes it. */
  within: { name: string; node: Node } | undefined;
  /** Its tokens on changed lines, and those of the lines that hold more than punctuation. */
  tokens: Node[];
  rows: Set<number>;
}

interface Place {
  node: Node;
  parent: Node;
  piece: Piece | undefined;
  within: Piece["within"];
  /** The function or top-level statement around it was there before, so it has only moved or been laid out anew. */
  isOld: boolean;
}

/** The code of each function and top-level statement of a file, to know them by after a move. */
export function partsOf(root: Node): string[] {
  return [...functionsIn(root).map(identityOf), ...childrenOf(root).map((node) => essenceOf(node))];
}

/** The pieces of a file in their order, or null if a changed line cannot be parsed. */
export function piecesIn(
  root: Node,
  { kindOf }: Probing,
  changed: ReadonlySet<number>,
  oldParts: ReadonlySet<string>,
): Piece[] | null {
  const tests = new Set(inFileTests(root).map(({ id }) => id));
  const functions = new Map(functionsIn(root).map((one) => [one.node.id, one]));
  const changedIn = ({ startPosition: from, endPosition: to }: Node): number[] =>
    Array.from({ length: to.row - from.row + 1 }, (_, at) => from.row + at).filter((row) => changed.has(row));
  const pieces: Piece[] = [];
  const pending = childrenOf(root)
    .filter((node) => changedIn(node).length > 0)
    .map(
      (node): Place => ({
        node,
        parent: root,
        piece: undefined,
        within: undefined,
        isOld: oldParts.has(essenceOf(node)),
      }),
    )
    .reverse();
  for (let place = pending.pop(); place !== undefined; place = pending.pop()) {
    const { node, parent } = place;
    if (node.isError && changedIn(node).length > 0) return null;
    if (node.isError || node.type.endsWith("comment") || tests.has(node.id)) continue;
    const kind = node.isNamed ? kindOf(node, parent) : "part";
    if (kind === "opaque") continue;
    const entered = functions.get(node.id);
    const [within, isOld] = entered ? [entered, oldParts.has(identityOf(entered))] : [place.within, place.isOld];
    let piece = kind === "part" ? place.piece : undefined;
    if (typeof kind === "function") {
      piece = { node, probe: kind, within, tokens: [], rows: new Set() };
      pieces.push(piece);
    }
    if (piece !== undefined && !isOld && isToken(node)) {
      const rows = changedIn(node);
      if (rows.length > 0) piece.tokens.push(node);
      const isLogic = (node.isNamed && node.text.trim() !== "") || node.startIndex === piece.node.startIndex;
      for (const row of isLogic ? rows : []) piece.rows.add(row);
    }
    for (const child of isToken(node) ? [] : node.children.toReversed()) {
      if (child !== null) pending.push({ node: child, parent: node, piece, within, isOld });
    }
  }
  return pieces;
}

/** A new function may have an old one's body, but not its name too. */
function identityOf({ name, essence }: FunctionNode): string {
  return `${name.split(".").at(-1)} ${essence}`;
}

/** The text of a string is one token, whatever escapes it holds, and so is an operator of two words. */
function isToken({ childCount, type }: Node): boolean {
  return childCount === 0 || type === "string_content" || type.includes(" ");
}
