import { messageOf } from "../../goal/errors";

/** Each line of the doctor's report has the shape that copilot-goal-system gave it. */
export interface Check {
  label: string;
  ok: boolean;
  details: string;
  /** This is empty when there is nothing to do. */
  remediation: string;
  /** The line only informs, and is not a fault. */
  info: boolean;
}

export function passedCheck(label: string, details: string): Check {
  return { label, ok: true, details, remediation: "", info: false };
}

export function failedCheck(label: string, details: string, remediation: string): Check {
  return { label, ok: false, details, remediation, info: false };
}

export function infoCheck(label: string, details: string, remediation: string = ""): Check {
  return { label, ok: true, details, remediation, info: true };
}

/** Runs one check. If it throws, that is reported as a fault, and the other checks still run. */
export async function attempt(
  label: string,
  remediation: string,
  runChecks: () => Promise<string | Check[]> | string | Check[],
): Promise<Check[]> {
  try {
    const found = await runChecks();
    return typeof found === "string" ? [passedCheck(label, found)] : found;
  } catch (error) {
    return [failedCheck(label, messageOf(error), remediation)];
  }
}
