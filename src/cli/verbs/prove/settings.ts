import { discoverChecks } from "../../../checks/discover";
import { GOAL_FLAGS, type OptionKey } from "../../../config/goal-flags";
import { loadConfig } from "../../../config/load";
import { UsageError } from "../../../goal/errors";
import { withWholeApp } from "../../../goal/served-app";
import { DEFAULT_SETTINGS, type GoalOptions, hasCommands, type Settings } from "../../../goal/settings";
import { withWholeMeasure } from "../../../goal/target";
import { actorOf, isInsideCheck } from "../../../integrations/requests/actor";
import { commandLine } from "../../../process/quoting";
import { note } from "../../output";

/** The other goal flags are about an agent. */
const PROOF_KEYS: readonly string[] = [
  ...["check", "guard", "hiddenCheck", "detectChecks", "allowFailing", "minBasis", "measure", "target"],
  ...["serve", "serveUrl", "confine", "confineChecks", "repeat", "checkTimeout", "protect", "allowEdits", "mutants"],
];

/** The options that bear on a proof. Warns of each of `flags` that does not. */
export function proofOptions(configured: GoalOptions, flags: GoalOptions): GoalOptions {
  const idle = GOAL_FLAGS.filter(({ key }) => flags[key] !== undefined && !PROOF_KEYS.includes(key));
  for (const { flag } of idle) note(`Warning: ${flag} does nothing here, since no agent runs.`);
  const all = Object.entries({ ...configured, ...flags }) as [OptionKey, unknown][];
  return Object.fromEntries(all.filter(([key, value]) => PROOF_KEYS.includes(key) && value !== undefined));
}

export async function proofSettings(cwd: string, flags: GoalOptions, env: NodeJS.ProcessEnv): Promise<Settings> {
  if (isInsideCheck(env) && flags.check === undefined)
    throw new UsageError("Inside a check, `goalctl prove` needs its own --check, or it might run itself without end.");
  const config = await loadConfig({ cwd, env });
  if (config.untrusted !== null)
    note(`Warning: ${config.untrusted.path} is not trusted, so its commands will not run. See \`goalctl trust\`.`);
  const configured = actorOf(env) === "person" ? config.options : { ...config.options, hiddenCheck: [] };
  const settings = withWholeApp(withWholeMeasure({ ...DEFAULT_SETTINGS, ...proofOptions(configured, flags) }));
  const canProve = (one: Settings): boolean => hasCommands({ ...one, guard: [], detectChecks: false });
  if (canProve(settings) && !settings.detectChecks) return settings;

  const found = (await discoverChecks(cwd)).filter(({ unticked }) => !unticked);
  const withFound = (role: "check" | "guard"): string[] => [
    ...new Set([...settings[role], ...found.filter((one) => one.role === role).map(({ command }) => command)]),
  ];
  const detected = { ...settings, detectChecks: false, check: withFound("check"), guard: withFound("guard") };
  if (settings.detectChecks && canProve(detected)) return detected;
  if (settings.detectChecks) throw new UsageError("--detect-checks found no test command here. Give one with --check.");
  const example = commandLine(["--check", detected.check[0] ?? "make test"]);
  throw new UsageError(`Say which command runs the tests, as in \`goalctl prove ${example}\`, or add --detect-checks.`);
}
