import type { JSONPath } from "jsonc-parser";

export type ListFormat = "Markdown" | "spec-kit" | "Kiro" | "Ralph" | "Task Master" | "GitHub issues";

/** A top-level task of a list, in whichever format it came. */
export interface ListItem {
  /** The list's own name for it, such as `T007`; in a plain checklist, its place. */
  key: string;
  title: string;
  /** Whatever else the list says about it. */
  details: string;
  requirements: string[];
  /** Its open sub-tasks, which become the goal's queue. */
  tasks: string[];
  /** Commands that the list suggests. */
  checks: string[];
  /** The keys of the items that must land first. */
  after: string[];
  /** `put-off` is deferred or cancelled in the list. */
  mark: "open" | "done" | "put-off";
}

export interface TaskList {
  format: ListFormat;
  items: ListItem[];
  /** What was left out or read in one of two ways. */
  warnings: string[];
}

/** A line of Markdown, or a value in JSON, whose line is looked up only for an error. */
export type Place = number | JSONPath;

/** An item as a reader found it, before its dependencies are checked. */
export interface Entry extends ListItem {
  at: Place;
  /** Where a dependency is written, if not at the item itself. */
  afterAt?: Map<string, Place>;
}

export interface Reading extends TaskList {
  items: Entry[];
}

/** A fault at one place in the list. */
export class ListFault extends Error {
  constructor(
    readonly at: Place,
    message: string,
  ) {
    super(message);
  }
}

export function newEntry(key: string, title: string, at: Place): Entry {
  return { key, title, details: "", requirements: [], tasks: [], checks: [], after: [], mark: "open", at };
}

export function paragraphs(...texts: (string | null | undefined)[]): string {
  return texts
    .map((text) => text?.trim())
    .filter(Boolean)
    .join("\n\n");
}
