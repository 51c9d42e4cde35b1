import * as z from "zod/mini";

/** What the checks showed about the changed lines of logic. Line numbers are those of the new files, from 1. */
export const linesSchema = z.object({
  changed: z.number(),
  /** A line has run only if every statement and branch on it has. */
  run: z.number(),
  /** `from` and `to` are both included. A range may span lines without logic, such as a closing brace. */
  unrun: z.array(z.object({ file: z.string(), from: z.number(), to: z.number() })),
  /** The lines in `unrun` of which a part did run, such as one side of a condition. */
  partly: z.optional(z.array(z.object({ file: z.string(), line: z.number() }))),
  /** The mutants that no test noticed. `now` is empty where code was dropped. */
  survivors: z.array(z.object({ file: z.string(), line: z.number(), was: z.string(), now: z.string() })),
  /** How many mutants gave a result, the survivors among them. */
  mutants: z.optional(z.number()),
  /** Files with changed code that is in none of the counts, since it could not be measured. */
  unmeasured: z.optional(z.array(z.string())),
});
export type Lines = z.infer<typeof linesSchema>;
