import type { NewTests } from "../../goal/experiments";
import { listSome } from "../../goal/text";
import type { CodeChange } from "../code/code-change";
import type { ProofContext } from "../integrity/context";
import type { Measurement } from "../lines/measure-lines";
import { findUnseenCode } from "./canary";
import { ignoredBuildOutput } from "./cause";
import { testCommands } from "./test-runs";

/** What the new tests show, given which of the changed code was seen to run. */
export async function againstLines(
  context: ProofContext,
  code: CodeChange,
  { lines, dead, probed }: Measurement,
  found: NewTests,
): Promise<NewTests> {
  if (found.finding === "tested" && lines !== undefined && dead > lines.changed / 2) {
    return {
      finding: "mostly-unrun",
      detail: `${dead} of the ${lines.changed} changed lines of logic never run in the checks`,
    };
  }
  const unseen =
    found.finding === "green-on-old" ? await findUnseenCode(context, code, testCommands(context), probed) : [];
  if (unseen.length === 0) return found;
  const built = (await ignoredBuildOutput(context)).map(({ path }) => `${path}/`);
  const detail =
    built.length > 0
      ? `the check does not run the sources (${listSome(unseen)}), so goal-shell could not tell what the new tests show; if it runs what was built into ${listSome(built)}, add the build to the check`
      : `the checks were not seen to run ${listSome(unseen)} in a temporary copy of the project, so goal-shell could not tell what the new tests show; they may not use that code, or load it from somewhere else`;
  return { finding: "unchecked", detail };
}
