import { formatDuration } from "../goal/duration";
import type { Settings } from "../goal/settings";

type Raise = Partial<Record<"maxCredits" | "maxPasses" | "maxTime", number>>;

interface Used {
  settings: Settings;
  credits: number;
  passes: number;
  activeMs: number;
}

/** Gives each limit that was reached as much room again, counted from what was really used. */
export function raisedLimits({ settings, credits, passes, activeMs }: Used): Raise {
  const { maxCredits, maxPasses, maxTime } = settings;
  return {
    ...(maxCredits !== null && credits >= maxCredits && { maxCredits: Math.ceil(credits) + maxCredits }),
    ...(passes >= maxPasses && { maxPasses: passes + maxPasses }),
    ...(activeMs >= maxTime && { maxTime: (Math.floor(activeMs / maxTime) + 1) * maxTime }),
  };
}

export function limitFlags({ maxCredits, maxPasses, maxTime }: Raise): [flag: string, value: string][] {
  const flags = {
    "--max-credits": maxCredits?.toString(),
    "--max-passes": maxPasses?.toString(),
    "--max-time": maxTime === undefined ? undefined : formatDuration(maxTime),
  };
  return Object.entries(flags).flatMap(([flag, value]) => (value === undefined ? [] : [[flag, value]]));
}
