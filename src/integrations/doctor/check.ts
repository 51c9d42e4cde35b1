import { messageOf } from "../../goal/errors";

/** One line of the doctor's report, in copilot-goal-system's shape. */
export interface Check {
  label: string;
  ok: boolean;
  details: string;
  /** Empty when there is nothing to do. */
  remediation: string;
  /** Worth knowing, and no fault. */
  info: boolean;
}

export function sound(label: string, details: string): Check {
  return { label, ok: true, details, remediation: "", info: false };
}

export function faulty(label: string, details: string, remediation: string): Check {
  return { label, ok: false, details, remediation, info: false };
}

export function noted(label: string, details: string, remediation: string = ""): Check {
  return { label, ok: true, details, remediation, info: true };
}

/** Runs one examination. Its failure is a finding, and never keeps the others from running. */
export async function attempt(
  label: string,
  remediation: string,
  examine: () => Promise<string | Check[]> | string | Check[],
): Promise<Check[]> {
  try {
    const found = await examine();
    return typeof found === "string" ? [sound(label, found)] : found;
  } catch (error) {
    return [faulty(label, messageOf(error), remediation)];
  }
}
