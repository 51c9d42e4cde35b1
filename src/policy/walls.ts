import { runsTests } from "../ecosystems/commands";
import type { CallResult, ToolCall } from "../goal/activity";
import { redact } from "../goal/redact";
import { commandsOf, type Settings } from "../goal/settings";
import { oneLine } from "../goal/text";

const WALL_MESSAGE = new RegExp(
  [
    "permission denied|access (?:is )?denied|operation not permitted|insufficient (?:permission|privilege|scope)",
    "\\b40[13]\\b.{0,20}(?:forbidden|unauthori[sz]ed)|(?:http|status|error|code)\\W{0,3}(?:error\\W{0,3})?e?40[13]\\b",
    "not (?:logged|signed) in|not authori[sz]ed|(?:log ?in|sign[ -]?in|authentication) (?:is )?(?:required|failed)",
    "\\b(?:az|gh auth|gcloud auth|npm|docker|aws sso) login\\b|please (?:log|sign) ?in|ENEEDAUTH",
    "(?:invalid|expired|missing|unable to locate) credentials|(?:token|credentials?) (?:has |have )?expired",
  ].join("|"),
  "i",
);

const PRINTS_FILES = /^(?:cat|head|tail|sed|grep|rg|awk|diff|git (?:show|diff|log|grep))\b/;

/** The wall that a finished call met, if any. File contents and check output are never walls. */
export function wallIn(call: ToolCall, end: CallResult, settings: Settings): string | null {
  if (end.denied) return redact(`permission was denied for ${oneLine(call.command ?? call.path ?? call.name, 120)}.`);
  const { command } = call;
  if (command === null || end.exitCode === null || end.exitCode === 0) return null;
  if (commandsOf(settings).some((check) => command.includes(check))) return null;

  const line = end.output.split("\n").findLast((text) => WALL_MESSAGE.test(text.slice(0, 1000)));
  if (line === undefined) return null;
  // Such a tool's own complaint starts with its name: "cat: secrets: Permission denied".
  if (printsContent(command) && !/^(?:cat|head|tail|sed|grep|rg|awk|diff): /.test(line)) return null;
  return redact(`\`${oneLine(command, 80)}\` failed with "${oneLine(line, 160)}".`);
}

function printsContent(command: string): boolean {
  return command.split(/[;&|(]\s*/).some((call) => PRINTS_FILES.test(call) || runsTests(call.split(/[\s)]+/)));
}
