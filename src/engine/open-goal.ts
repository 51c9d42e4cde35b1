import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { checkpointOf } from "../goal/checkpoint";
import { UsageError } from "../goal/errors";
import type { EventOf } from "../goal/events";
import { newGoal } from "../goal/goal";
import { withHiddenCommands } from "../goal/hidden-checks";
import { SIZE_LIMITS } from "../goal/limits";
import { withTypedCommands } from "../goal/masked-commands";
import { maskUrl } from "../goal/notify-url";
import type { Actor } from "../goal/records";
import { parseReport, type Report } from "../goal/report";
import { withWholeApp } from "../goal/served-app";
import { DEFAULT_SETTINGS, type GoalDraft, type Settings } from "../goal/settings";
import { withWholeMeasure } from "../goal/target";
import { redactTyped } from "../goal/typed-words";
import { Journal } from "../store/journal";
import { saveNotifyUrl } from "../store/notify-url";
import { realPath } from "../store/paths";

export interface Opening {
  draft: GoalDraft;
  cwd: string;
  by: Actor;
  sessionId?: string | null;
  status?: "draft" | "active";
  parent?: string;
  inCopy?: boolean;
  /** Lists that the goal starts with. */
  report?: Report;
}

export function openGoal(
  home: string,
  { draft, cwd, by, sessionId, status, parent, inCopy, report }: Opening,
): Journal {
  const at = Date.now();
  const { objective, settings } = termsOf(draft, DEFAULT_SETTINGS);
  const opened: EventOf<"opened"> = {
    type: "opened",
    at,
    id: randomUUID(),
    objective,
    settings: withWholeApp(withWholeMeasure(settings)),
    cwd: rootOf(cwd),
    sessionId: sessionId || null,
    by,
    status: status ?? "active",
    parent: parent ?? null,
    inCopy,
  };
  const lists = { ...report };
  for (const [list, entries] of Object.entries(briefingOf(draft)) as [keyof Briefing, string[]][]) {
    lists[list] = [...entries, ...(report?.[list] ?? [])];
  }
  const { event } = checkpointOf(newGoal(opened), lists, by, null);
  const journal = Journal.create(home, [opened, { ...event, at }]);
  saveNotifyUrl(journal.dir, draft.options.notifyUrl);
  return journal;
}

type Briefing = Pick<Report, "requirements" | "scope" | "constraints">;

export function briefingOf({ options, scope, constraints }: Partial<GoalDraft>): Briefing {
  const stored = (list: readonly string[] = []): string[] => list.map(redactTyped);
  return parseReport({
    requirements: stored(options?.require),
    scope: stored(scope),
    constraints: stored(constraints),
  });
}

/** The draft's objective, fit to store, and its options laid over `base`. */
export function termsOf(draft: GoalDraft, base: Settings): { objective: string; settings: Settings } {
  if (draft.objective.length > SIZE_LIMITS.objective) {
    throw new UsageError(
      `The objective has ${draft.objective.length} characters; the limit is ${SIZE_LIMITS.objective}. Put the detail in a file that it names.`,
    );
  }
  const objective = redactTyped(draft.objective);
  if (objective === "") throw new UsageError("The objective is empty. Say what should be true when the goal is done.");
  const given = Object.entries(withHiddenCommands(withTypedCommands(draft.options, base), base)).filter(
    ([key, value]) => key in DEFAULT_SETTINGS && value !== undefined,
  );
  const { notifyUrl } = draft.options;
  return {
    objective,
    settings: { ...base, ...Object.fromEntries(given), ...(notifyUrl && { notifyUrl: maskUrl(notifyUrl) }) },
  };
}

/** The real path, so that a folder reached through a symlink, or in other letter case, has the same goals. */
export function rootOf(cwd: string): string {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${cwd} is not a folder.`);
  return realPath(cwd);
}
