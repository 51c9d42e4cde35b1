import type { JSONPath } from "jsonc-parser";
import type { Standing } from "./standing";

export type ListFormat =
  "Markdown" | "spec-kit" | "Kiro" | "OpenSpec" | "Ralph" | "Task Master" | "beads" | "GitHub issues";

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
  group?: string;
}

/** What a list says of all its items together. */
export interface Brief {
  /** What the items are to achieve. A list that has one is a plan. */
  objective: string | null;
  /** What must be true once all have landed. */
  requirements: string[];
  /** The text around the items. */
  notes: string;
}

export interface TaskList {
  format: ListFormat;
  items: ListItem[];
  /** What was left out or read in one of two ways. */
  warnings: string[];
  brief?: Brief;
}

/** A line of Markdown, or a value in JSON, whose line is looked up only for an error. */
export type Place = number | JSONPath;

/** An item as a reader found it, before its dependencies are checked. */
export interface Entry extends Omit<ListItem, "mark"> {
  mark: Standing;
  at: Place;
  /** A status that says neither open nor done, which keeps it from running. */
  unknownStatus?: string;
  /** Where a dependency is written, if not at the item itself. */
  afterAt?: Map<string, Place>;
}

export interface Reading extends Omit<TaskList, "items"> {
  items: Entry[];
}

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

/** The file is something other than a list. Its message ends with advice to which "or have it planned" is added. */
export class NoList extends ListFault {}
