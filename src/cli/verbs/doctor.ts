import { resolve } from "node:path";
import type { Check } from "../../integrations/doctor/check";
import { doctor as runChecks } from "../../integrations/doctor/doctor";
import { testNotification } from "../../integrations/doctor/notification";
import { print } from "../output";
import { runSelfTests } from "../self-tests";
import type { Invocation } from "../verb";
import { withHome } from "./install";

interface DoctorFlags {
  target?: string;
  home?: string;
  cwd?: string;
  quick?: boolean;
  notify?: boolean;
}

export async function doctor({ flags, json, env: given }: Invocation<DoctorFlags>): Promise<number> {
  const env = withHome(given, flags.home);
  const cwd = resolve(flags.cwd ?? ".");
  const selfTests = (checks: readonly Check[]): Promise<Check[]> =>
    runSelfTests({ env, cwd, checks, quick: flags.quick === true });
  const report = flags.notify
    ? await testNotification(cwd, env)
    : await runChecks({ env, cwd, target: flags.target, selfTests });
  print(json, report, report.checks.flatMap(checkLines).join("\n"));
  return report.ok ? 0 : 1;
}

function checkLines({ label, ok, info, details, remediation }: Check): string[] {
  const mark = info ? "·" : ok ? "✓" : "✗";
  return [`${mark} ${label}: ${details}`, ...(remediation === "" ? [] : [`  ${remediation}`])];
}
