// Format 1 had other names for two events, and gave no code for why a goal stopped.
import type { StopCause } from "../goal/causes";
import { DEFAULT_SETTINGS } from "../goal/settings";

const NEW_NAMES: Readonly<Record<string, string>> = { rested: "agent-idle", stirred: "agent-active" };

/** The first pattern that fits "outcome: reason" gives the cause. */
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

/** An event as format 2 has it. One that is in format 2 already comes back unchanged. */
export function upgradeEvent(event: Record<string, unknown>): Record<string, unknown> {
  const { type, cause, outcome, reason } = event;
  // A goal that was stored before a setting existed gets its default.
  if (type === "opened") return { ...event, settings: { ...DEFAULT_SETTINGS, ...(event.settings as object) } };
  if (type !== "stopped")
    return Object.hasOwn(NEW_NAMES, String(type)) ? { ...event, type: NEW_NAMES[String(type)] } : event;
  return { ...event, cause: cause ?? CAUSES.find(([pattern]) => pattern.test(`${outcome}: ${reason}`))?.[1] };
}
