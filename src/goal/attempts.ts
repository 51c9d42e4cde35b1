import type { Goal } from "./goal";
import { plural } from "./text";
import type { AttemptView } from "./view";

/** The model for the attempt that is under way, or null for Copilot's own choice. */
export function modelOf({ settings, goingBack }: Goal): string | null {
  return (goingBack.attempts.length > 0 && settings.fallbackModel) || settings.builderModel;
}

export function hasAttemptLeft({ settings, goingBack }: Goal): boolean {
  return goingBack.attempts.length + 1 < settings.attempts;
}

export function attemptViews({ settings, goingBack, history }: Goal): AttemptView[] {
  const starts = [{ firstPass: 1, model: settings.builderModel }, ...goingBack.attempts];
  return starts.map(({ firstPass, model }, index) => {
    const end = starts[index + 1]?.firstPass ?? Number.POSITIVE_INFINITY;
    const passes = history.filter(({ kind, pass }) => kind === "pass" && pass >= firstPass && pass < end);
    const sum = (key: "credits" | "tokens"): number => passes.reduce((total, pass) => total + pass[key], 0);
    return { attempt: index + 1, model, passes: passes.length, credits: sum("credits"), tokens: sum("tokens") };
  });
}

/** Says what an attempt took, such as `Attempt 2 on gpt-5: 4 passes, 6 credits`. */
export function attemptWords({ attempt, model, passes }: AttemptView, cost: string): string {
  return `Attempt ${attempt}${model === null ? "" : ` on ${model}`}: ${plural(passes, "pass", "passes")}, ${cost}`;
}

export function betterPassWords(pass: number): string {
  const which = pass === 0 ? "before any work" : `after pass ${pass}`;
  return `The checks did better ${which}. \`goalctl restore --best\` puts those files back.`;
}
