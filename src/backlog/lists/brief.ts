import * as z from "zod/mini";
import type { MarkdownLine } from "../../config/markdown-lines";
import { parseYaml } from "../../config/parse-yaml";
import { messageOf } from "../../goal/errors";
import { SIZE_LIMITS } from "../../goal/limits";
import { texts } from "./json-fields";
import { type Brief, ListFault } from "./list";
import type { Section } from "./sections";

const frontMatterSchema = z.object({
  objective: z.string().check(z.trim(), z.minLength(1), z.maxLength(SIZE_LIMITS.objective)),
  requirements: texts,
});

/** A plan's objective, from the front matter, and the text of the sections once their items have been taken out. */
export function briefOf(lines: MarkdownLine[], sections: Section[]): Brief {
  const notes = sections.flatMap(({ heading, lines }) => {
    const said = lines.filter(({ kind, text }) => kind !== "blank" && (kind !== "markup" || /^[`~|]/.test(text)));
    return said.length === 0 ? [] : [...(heading?.kind === "heading" ? [heading] : []), ...said];
  });
  return { ...objectiveOf(lines), notes: notes.map(({ raw }) => raw.trimEnd()).join("\n") };
}

function objectiveOf(lines: MarkdownLine[]): Omit<Brief, "notes"> {
  const matter = lines.filter(({ kind, raw }) => kind === "front-matter" && !/^(---|\+\+\+)\s*$/.test(raw));
  const start = matter.find(({ raw }) => /^objective\s*:/i.test(raw));
  // Other tools' front matter need not be valid, since nothing is taken from it.
  if (start === undefined) return { objective: null, requirements: [] };
  const yaml = matter.map(({ raw }) => raw.replace(/^\w+/, (key) => key.toLowerCase())).join("\n");
  let data: unknown;
  try {
    data = parseYaml(yaml, "the front matter");
  } catch (error) {
    throw new ListFault(start.number, `${messageOf(error)} Put the objective in quotes.`);
  }
  const { data: brief } = frontMatterSchema.safeParse(data);
  if (brief !== undefined) return brief;
  const wanted = `"objective" must be a text of up to ${SIZE_LIMITS.objective} characters, and "requirements" a list of texts.`;
  throw new ListFault(start.number, wanted);
}
