// All that is known of the older formats of a goal's journal. Old lines stay as they are, and are migrated when read.
import type { StopCause } from "../goal/causes";
import type { Experiments } from "../goal/experiments";
import { DEFAULT_SETTINGS } from "../goal/settings";
import type { Migration } from "./journal-format";

type Stored = Record<string, unknown>;

/** Format 1 had other names for two events. */
const NEW_NAMES: Readonly<Record<string, string>> = { rested: "agent-idle", stirred: "agent-active" };

/** Format 1 gave no code for why a goal stopped. The first pattern that fits "outcome: reason" gives it. */
const CAUSES: readonly (readonly [RegExp, StopCause])[] = [
  [/^interrupted: Paused by you/, "paused-by-person"],
  [/^interrupted: Stopped by you/, "stopped-by-person"],
  [/^interrupted: Paused: you interrupted/, "turn-interrupted"],
  [/^interrupted: Paused: you rewound/, "rewound"],
  [/^interrupted: Paused: goal-shell was closed/, "shell-closed"],
  [/^interrupted: Paused: Copilot was closed/, "copilot-closed"],
  [/^interrupted: Paused: Copilot moved to another session/, "session-changed"],
  [/^interrupted: Paused: Copilot moved to another folder/, "folder-changed"],
  [/^interrupted/, "interrupted"],
  [/^exhausted: Limit reached.*--max-credits/, "credit-limit"],
  [/^exhausted: Limit reached.*--max-time/, "time-limit"],
  [/^exhausted: Copilot's quota/, "quota"],
  [/^exhausted: Paused: Copilot lets a hook/, "hook-limit"],
  [/^exhausted/, "pass-limit"],
  [/^stalled/, "no-progress"],
  [/^blocked: Blocked: the work of/, "landing-conflict"],
  [/^blocked: Blocked: (?:permission was denied|the agent reported|`.*` failed with)/, "wall"],
  [/^blocked/, "agent-blocked"],
  [/^review: Needs your review: nothing proves it/, "no-basis"],
  [/^(?:review|achieved)/, "needs-review"],
  [/^error: The check `/, "check-setup"],
  [/^error: .*copilot login/, "signed-out"],
  [/^error/, "error"],
  [/^cancelled/, "cancelled"],
];

export function createGoalMigration(): Migration {
  let beganInFormat1 = false;
  const commands = new Set<string>();
  const migrate = (event: Stored): Stored => {
    const { type, cause, outcome, reason } = event;
    switch (type) {
      case "opened":
        beganInFormat1 = !("minBasis" in (event.settings as Stored));
        // A goal that was stored before a setting existed gets its default.
        return { ...event, settings: { ...DEFAULT_SETTINGS, ...(event.settings as Stored) } };
      case "checked":
        commands.add(String((event.run as Stored).command));
        return event;
      case "integrity":
        return beganInFormat1
          ? { ...event, report: { experiments: untried(commands), ...(event.report as Stored) } }
          : event;
      case "stopped":
        return { ...event, cause: cause ?? CAUSES.find(([pattern]) => pattern.test(`${outcome}: ${reason}`))?.[1] };
      default:
        return Object.hasOwn(NEW_NAMES, String(type)) ? { ...event, type: NEW_NAMES[String(type)] } : event;
    }
  };
  return (line) => (line as Stored[]).map(migrate);
}

/** Format 1 had no experiments: a check that turned green proved the goal, and such a claim stands as it was judged. */
function untried(commands: ReadonlySet<string>): Experiments {
  const detail = "was not tried again on the old files";
  const causes = [...commands].map((command) => ({ command, finding: "unchecked" as const, detail }));
  return { ran: true, tests: null, causes, newTests: null, writtenToTest: [] };
}
