// A probe is a call put into code, which notes in a file that the code ran. Each note is a line: the probe's number,
// a tab, and the test file that was running, where that is known. `FOLDER/*` stands for every test file there.
import type { Insertion, Node } from "./nodes";

export interface Recorder {
  /** The name of the function that probes call. It differs for each source file. */
  name: string;
  /** The full path of the file of notes. It stands in the code, since a test may start a process with no variables. */
  notes: string;
  /** Every probe's number is below this. */
  size: number;
  /** The number to note when the source file loads. */
  loaded: number;
}

/** What to put in front of a piece of code, and after it, so that `call` runs first. No line may move. */
export type Probe = (call: string) => [open: Insertion, close?: Insertion];

/**
 * - A `Probe`: a statement or a branch, which may not run when the code around it does.
 * - `declaration`: it has no logic of its own, though what it holds may.
 * - `opaque`: nothing in it is logic, or can take a probe.
 * - `part`: it runs with the code around it.
 */
export type NodeKind = Probe | "declaration" | "opaque" | "part";

export interface Probing {
  /** Its runner compiles the sources for each run, and nothing happens when a file loads. */
  compiled: boolean;
  kindOf(node: Node, parent: Node): NodeKind;
  /** The call of a probe on `node`. */
  call(recorder: string, id: number, node: Node): string;
  /** Defines the recorder in a file. It must pass a strict compiler, and never fail. */
  define(root: Node, recorder: Recorder): Insertion[];
}

/** Puts `open`, in which `@` stands for the call, in front of `node`, and `close` after it. */
export function around(node: Node, open: string, close: string = ""): Probe {
  return (call) => [
    { at: node.startIndex, text: open.replaceAll("@", call) },
    close === "" ? undefined : { at: endOf(node), text: close },
  ];
}

/** Where the code of `node` ends. A statement with no semicolon takes in the comment after it. */
export function endOf(node: Node): number {
  const last = node.children.findLast(
    (child) => child !== null && !child.type.endsWith("comment") && child.endIndex > child.startIndex,
  );
  return last ? endOf(last) : node.endIndex;
}

export function isField(node: Node, parent: Node, ...names: string[]): boolean {
  return names.some((name) => parent.childForFieldName(name)?.id === node.id);
}

/** Whether `node` is the right side of `&&` or the like, and has a line that its left side does not share. */
export function isLaterOperand(node: Node, parent: Node): boolean {
  if (node.endPosition.row === parent.startPosition.row || !isField(node, parent, "right")) return false;
  return /^(&&|\|\||\?\?|and|or)$/.test(parent.childForFieldName("operator")?.text ?? "");
}

export function onOneLine(code: string): string {
  return code.replace(/\s*\n\s*/g, " ").trim();
}
