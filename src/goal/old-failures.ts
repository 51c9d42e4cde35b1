// What to tell the person of tests that were red before the work, which may be no part of the goal.
import { mayFail } from "./allow-failing";
import type { Settings } from "./settings";
import { describeTest, testKey } from "./test-result";
import { listSome, oneLine } from "./text";
import type { CheckView } from "./view";

type Checked = { checks: readonly CheckView[]; settings: Settings };

/** For the start. Null if no test is red, or if the person has chosen which may stay so. */
export function oldFailuresWords({ checks, settings }: Checked): string | null {
  const red = checks.flatMap(({ baselineFailing }) => baselineFailing);
  if (red.length === 0 || settings.allowFailing.length > 0) return null;
  return "The agent must fix every test that fails already. Excuse any that are no part of this goal with --allow-failing TEXT.";
}

/** For the end. Null unless all that fails is tests that were red at the start. */
export function stillFailingWords({ checks, settings }: Checked): string | null {
  const red = checks.filter(({ state }) => state === "fail");
  const isOld = ({ failing, baselineFailing }: CheckView): boolean =>
    failing.length > 0 && failing.every((test) => baselineFailing.map(testKey).includes(testKey(test)));
  const owed = red.flatMap(({ failing }) => failing).filter((test) => !mayFail(test, settings.allowFailing));
  if (owed.length === 0 || !red.every(isOld)) return null;
  const names = listSome(
    owed.map((test) => oneLine(describeTest(test), 120)),
    3,
  );
  return `The tests that fail also failed before the work: ${names}. If they are no part of this goal, excuse them with --allow-failing.`;
}
