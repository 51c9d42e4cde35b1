import { resolve } from "node:path";
import type { Check } from "../../integrations/doctor/check";
import { doctor as examine } from "../../integrations/doctor/doctor";
import { print } from "../output";
import { runTrials } from "../trials";
import type { Invocation } from "../verb";
import { withHome } from "./install";

interface DoctorFlags {
  target?: string;
  home?: string;
  cwd?: string;
  quick?: boolean;
}

export async function doctor({ flags, json, env: given }: Invocation<DoctorFlags>): Promise<number> {
  const env = withHome(given, flags.home);
  const cwd = resolve(flags.cwd ?? ".");
  const trials = (checks: readonly Check[]): Promise<Check[]> =>
    runTrials({ env, cwd, checks, quick: flags.quick === true });
  const report = await examine({ env, cwd, target: flags.target, trials });
  print(json, report, report.checks.flatMap(checkLines).join("\n"));
  return report.ok ? 0 : 1;
}

function checkLines({ label, ok, info, details, remediation }: Check): string[] {
  const mark = info ? "·" : ok ? "✓" : "✗";
  return [`${mark} ${label}: ${details}`, ...(remediation === "" ? [] : [`  ${remediation}`])];
}
