import { nodeTypes } from "../../ecosystems/registry";
import { type Literal, literalsOf, textLiteral } from "./literals";
import { ancestorsOf, childrenOf, descendantsOf, type Node } from "./syntax";

export interface TableRow {
  node: Node;
  table: string;
  inputs: Literal[];
  outputs: Literal[];
}

const PAIRS = ["pair", "keyed_element"];
const LOOKUP = /^(\??\.?\[(?!["'\d])|\.(get|find|iter)\((?!["']))/;
const BY_NAME = /^(property_)?identifier$/;

/** The rows of the written-out tables that a file looks values up in, by a key that it computes. */
export function tableRowsIn(root: Node): TableRow[] {
  const { text } = root;
  return descendantsOf(root, nodeTypes("collections")).flatMap((table) => {
    const rows = childrenOf(table).map(rowOf);
    if (rows.length === 0 || rows.includes(null) || /argument/.test(table.type)) return [];
    const around = ancestorsOf(table);
    // An object in a list is one row, with its fields as the columns.
    if (PAIRS.includes(childrenOf(table)[0]?.type ?? "") && /^(array|list)$/.test(table.parent?.type ?? "")) return [];
    const holder = around.find(({ type }) => /declar|assignment|_(spec|item)$/.test(type));
    const name = (holder?.childForFieldName("name") ?? holder?.firstNamedChild)?.text ?? "";
    const isLookedUp =
      LOOKUP.test(
        text
          .slice(table.endIndex - root.startIndex)
          .slice(0, 40)
          .replace(/^[\])\s]+/, ""),
      ) || usesAsTable(text, name);
    return isLookedUp
      ? rows.flatMap((row) => (row === null ? [] : { ...row, table: `${name}@${table.startIndex}` }))
      : [];
  });
}

function usesAsTable(text: string, name: string): boolean {
  if (!/^[\w.]+$/.test(name)) return false;
  const word = name.split(".").at(-1);
  return new RegExp(String.raw`\b${word}(\.\w+)?${LOOKUP.source.slice(1)}|\b(of|in|range) &?${word}\b`).test(text);
}

function rowOf(node: Node): Omit<TableRow, "table"> | null {
  const parts = childrenOf(node.type === "literal_element" ? (node.firstNamedChild ?? node) : node);
  if (PAIRS.includes(node.type)) {
    const [key, value] = parts;
    const inputs = key && (BY_NAME.test(key.type) ? [textLiteral(key.text)] : literalsOf(key));
    const outputs = value && literalsOf(value);
    return inputs && outputs ? { node, inputs, outputs } : null;
  }
  const values = literalsOf(node);
  if (values === null || values.length < 2 || parts.length < 2) return null;
  return { node, inputs: values.slice(0, -1), outputs: values.slice(-1) };
}
