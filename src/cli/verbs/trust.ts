import { findProjectConfig } from "../../config/find-config";
import { describeRequest, hashOf, isTrusted, type ProjectRequest, revokeTrust, trustProject } from "../../config/trust";
import { refuseIfPersonOnly } from "../../engine/authority";
import { rootOf } from "../../engine/open-goal";
import { GoalError } from "../../goal/errors";
import { callerOf } from "../caller";
import { print } from "../output";
import type { Invocation } from "../verb";

export async function trust({
  flags,
  json,
  env,
}: Invocation<{ revoke?: true; dryRun?: true; cwd?: string }>): Promise<number> {
  const caller = callerOf(flags, env);
  refuseIfPersonOnly("trust", caller.actor);
  const project = { cwd: rootOf(caller.cwd), env };
  if (flags.dryRun) {
    const file = await findProjectConfig(project.cwd);
    if (file === undefined) throw new GoalError(`There is no project config in ${project.cwd}.`);
    const request = describeRequest(file, hashOf(file));
    const trusted = await isTrusted(file, env);
    print(
      json,
      { ok: true, trusted, ...request },
      show(`${file.path} is ${trusted ? "" : "not "}trusted. It sets:`, request),
    );
  } else if (flags.revoke) {
    const path = (await revokeTrust(project)) ?? null;
    const text =
      path === null
        ? "No config is trusted here."
        : `${path} is no longer trusted. Goals that are open keep their checks.`;
    print(json, { ok: true, trusted: false, path }, text);
  } else {
    const request = await trustProject(project);
    print(
      json,
      { ok: true, trusted: true, ...request },
      show(`Trusted ${request.path}, until its settings change:`, request),
    );
  }
  return 0;
}

function show(heading: string, { commands, settings }: ProjectRequest): string {
  const lines = [...commands.map(({ role, command }) => `${role}: ${command}`), ...settings];
  return [heading, ...(lines.length === 0 ? ["nothing"] : lines).map((line) => `  ${revealed(line)}`)].join("\n");
}

/** Shows control characters, since printing would drop an escape sequence along with any command hidden in it. */
function revealed(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}
