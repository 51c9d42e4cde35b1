// What the person gave a backlog's last run, so that the next one needs no flags.
import { join } from "node:path";
import * as z from "zod/mini";
import { settingsSchema } from "../goal/settings";
import { readCache, replaceFile } from "../store/files";

const texts = z.array(z.string());

const runFlagsSchema = z.object({
  /** The list's real path. It is null for one that came from standard input or from `/goal next`. */
  file: z.nullable(z.string()),
  /** The goal flags alone, without the config, which is read again each time. */
  options: z.extend(z.partial(settingsSchema), { require: z.optional(texts) }),
  jobs: z.number(),
  /** The list's commands that the person has accepted. One that is added later needs their word again. */
  accepted: texts,
  /** The agent's own flags, and the names of those that were not kept because they hold a secret. */
  agent: z.object({ flags: texts, withheld: texts }),
});
export type RunFlags = z.infer<typeof runFlagsSchema>;

export const NO_FLAGS: RunFlags = {
  file: null,
  options: {},
  jobs: 1,
  accepted: [],
  agent: { flags: [], withheld: [] },
};

export function readRunFlags(backlogDir: string): RunFlags | undefined {
  return runFlagsSchema.safeParse(readCache(pathIn(backlogDir))).data;
}

/** They are kept outside the journal, since they can hold a hidden check or a notification URL. */
export function saveRunFlags(backlogDir: string, flags: RunFlags): void {
  replaceFile(pathIn(backlogDir), JSON.stringify(flags));
}

/** A flag that is given replaces the earlier one of its name. The agent's flags are replaced all together. */
export function layFlags(earlier: RunFlags, given: Partial<RunFlags>): RunFlags {
  const hasAgentFlags = given.agent !== undefined && given.agent.flags.length + given.agent.withheld.length > 0;
  return {
    file: given.file === undefined ? earlier.file : given.file,
    options: { ...earlier.options, ...given.options },
    jobs: given.jobs ?? earlier.jobs,
    accepted: given.accepted ?? earlier.accepted,
    agent: (hasAgentFlags && given.agent) || earlier.agent,
  };
}

function pathIn(backlogDir: string): string {
  return join(backlogDir, "flags.json");
}
