import { version } from "../../../package.json";
import type { InstallState } from "../doctor/doctor";
import { compareVersions } from "./runtime";

/** Returns the reason to update the installed runtime, if any. One that a newer goalctl installed is left alone. */
export function updateOffer({ state, version: installed }: InstallState): string | undefined {
  if (state !== "stale" || installed === null || compareVersions(installed, version) > 0) return undefined;
  const which = installed === version ? `another build of ${installed}` : installed;
  return `The goal-shell that is installed in Copilot is ${which}, but this extension has ${version}.`;
}
