import type { Failure } from "../../goal/activity";
import { oneLine, plainText } from "../../goal/text";
import { readFailure, tellsOfEmptyReply } from "./failures";
import type { TurnResult } from "./headless";

const MESSAGE_LENGTH = 400;
const STATISTICS = /^(?:Changes|Duration|Tokens|Resume|Requests|AI Credits) {2,}.*$/gm;
const WRONG_USAGE =
  /^error: |--help|^Invalid |No such agent|from --model flag|model .* is not available|requires an? .*(?:model|provider)/im;

export function endOfRun(result: TurnResult): { exitCode: number | null; failure: Failure } {
  const endedWell = result.exitCode === 1 && tellsOfEmptyReply(plainText(result.stderr));
  return { exitCode: endedWell ? 0 : result.exitCode, failure: explainExit(result) };
}

/** Explains why a run ended, for when its transcript holds no failure. */
export function explainExit({ exitCode, signal, stdout, stderr }: TurnResult): Failure {
  if (signal !== null) return { cause: "crash", message: `Copilot was ended by ${signal}.` };
  const said = plainText(stderr).replace(STATISTICS, "").trim();
  const failure = readFailure({ message: said }, Date.now());
  const { cause } = failure;
  const quoted = oneLine(failure.message || stdout.slice(-MESSAGE_LENGTH), MESSAGE_LENGTH);
  if (exitCode === null) {
    return { cause: "usage", message: `Copilot could not be started (${quoted}). Check GOAL_SHELL_COPILOT and PATH.` };
  }
  if (/No authentication information/i.test(said)) {
    return { cause: "sign-in", message: "Copilot is not signed in. Run `copilot login`, or set COPILOT_GITHUB_TOKEN." };
  }
  if (WRONG_USAGE.test(said) && (cause === "other" || /--help/.test(said))) {
    return { cause: "usage", message: `Copilot refused its options: ${quoted}` };
  }
  if (cause === "sign-in" || cause === "policy") return { cause, message: quoted };
  const message = `Copilot exited with code ${exitCode}${quoted ? `: ${quoted}` : "."}`;
  return { ...failure, cause: cause === "other" ? "crash" : cause, message };
}
