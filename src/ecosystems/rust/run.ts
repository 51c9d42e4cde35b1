import { existsSync } from "node:fs";
import { join } from "node:path";
import type { AdjustedRun, PlannedRun } from "../ecosystem";

const CARGO_TEST = /\bcargo(?: +(?:\+\S+|-\S+))* +test\b[^;&\n]*/g;
const QUIET = / +(-q|--quiet)(?= |$)/g;
/** Another program may read the output, and a quoted word is not ours to change. */
const NOT_PLAIN = /(?<!\|)\|(?!\|)|[<>`'"]|\$\(/;
const CHATTER = /^(test .* \.\.\. (ok|ignored.*)| +(Compiling|Finished|Running|Doc-tests) .*)\r?\n/gm;
const STOPS_AT_FAILURE = /\bcargo (test|nextest r(un)?)\b(?!.*-(fail-fast|max-fail))/g;

/** Takes away the `--quiet` under which `cargo test` names no passing test, and has nextest name skipped tests too. */
export async function adjustRun({ root, command, keepGoing }: PlannedRun): Promise<AdjustedRun | null> {
  if (!/\bcargo\b/.test(command) && !existsSync(join(root, "Cargo.toml"))) return null;
  const loud = NOT_PLAIN.test(command) ? command : command.replace(CARGO_TEST, (call) => call.replace(QUIET, ""));
  return {
    command: keepGoing ? loud.replace(STOPS_AT_FAILURE, "$& --no-fail-fast") : loud,
    variables: { NEXTEST_STATUS_LEVEL: "skip" },
    shown: (output) => (loud === command ? output : output.replace(CHATTER, "")),
  };
}
