import type { TestCounts } from "../../goal/evidence";
import type { CountReader } from "../ecosystem";
import { all, tally, total } from "../shared/counts";

export const COUNT_READERS: readonly CountReader[] = [pytest, unittest];

function pytest(output: string): TestCounts[] {
  const lines = all(
    output,
    /^(?:=+ )?(?:\d+ [a-z ]{1,20}(?:, \d+ [a-z ]{1,20})*|no tests ran) in \d[\d.]*s(?: \([\d:]+\))?(?: =+)?$/gm,
  );
  const known = lines.filter(([line]) => /passed|failed|error|skipped|deselected|no tests ran/.test(line));
  // A test whose teardown fails is reported twice.
  const twice = all(output, /^_+ ERROR at teardown of /gm).length;
  return known.map(([line], at) => {
    const counts = tally(line, "passed|xpassed", "failed|error", "skipped|xfailed|deselected");
    return at === 0 ? { ...counts, passed: Math.max(0, counts.passed - twice) } : counts;
  });
}

function unittest(output: string): TestCounts[] {
  return all(output, /^Ran (\d+) tests? in [\d.]+s\n\n((?:OK|FAILED|NO TESTS RAN).*)/gm).map(
    ([, ran, verdict = ""]) => {
      const skipped = total(verdict, /(?:skipped|expected failures)=(\d+)/g);
      const run = Math.max(0, Number(ran) - skipped);
      // Each failing subtest is a failure of its own.
      const failed = Math.min(run, total(verdict, /(?:(?<!expected )failures|errors|unexpected successes)=(\d+)/g));
      return { passed: run - failed, failed, skipped };
    },
  );
}
