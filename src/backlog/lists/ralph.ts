import type { JSONPath } from "jsonc-parser";
import * as z from "zod/mini";
import { id, ids, parseEach, text, texts } from "./json-fields";
import { type Entry, newEntry, paragraphs, type Reading } from "./list";

const storySchema = z.object({
  id: z.nullish(id),
  title: text,
  description: text,
  notes: text,
  acceptanceCriteria: texts,
  steps: texts,
  dependsOn: ids,
  dependencies: ids,
  priority: z.nullish(id),
  passes: z.nullish(z.union([z.boolean(), z.stringbool()], "must be true or false")),
});

/** The stories of a Ralph prd.json, lowest priority first. */
export function readRalph(stories: unknown[], path: JSONPath): Reading {
  const ranked = parseEach(storySchema, stories, path).map(([story, at], index) => {
    const [firstLine = "", ...rest] = (story.description ?? "").trim().split("\n");
    const entry: Entry = {
      ...newEntry(story.id ?? String(index + 1), story.title || firstLine, at),
      details: paragraphs(story.title ? story.description : rest.join("\n"), story.notes),
      requirements: [...story.acceptanceCriteria, ...story.steps],
      after: [...story.dependsOn, ...story.dependencies],
      mark: story.passes ? "done" : "open",
    };
    return { entry, priority: Number(/-?\d+(\.\d+)?/.exec(story.priority ?? "")?.[0] ?? Number.MAX_VALUE) };
  });
  const items = ranked.sort((one, other) => one.priority - other.priority).map(({ entry }) => entry);
  return { format: "Ralph", items, warnings: [] };
}
