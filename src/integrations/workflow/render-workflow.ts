import checkoutStep from "../../../config/workflows/checkout.yml.tmpl?raw";
import goalJobs from "../../../config/workflows/goal.yml.tmpl?raw";
import head from "../../../config/workflows/head.yml.tmpl?raw";
import hiddenLoop from "../../../config/workflows/hidden.yml.tmpl?raw";
import prepareSteps from "../../../config/workflows/prepare.yml.tmpl?raw";
import runSteps from "../../../config/workflows/run.yml.tmpl?raw";
import setUpStep from "../../../config/workflows/set-up.yml.tmpl?raw";
import triageJobs from "../../../config/workflows/triage.yml.tmpl?raw";
import verdictStep from "../../../config/workflows/verdict.yml.tmpl?raw";
import winnersJob from "../../../config/workflows/winners.yml.tmpl?raw";
import { devDependencies } from "../../../package.json";
import { fillYaml, jsonBlock, scalar } from "./yaml-text";

export interface Workflow {
  /** The name holds only letters, digits and hyphens. */
  name: string;
  cron: string | null;
  /** npm installs goal-shell from here. Null leaves the choice to a repository variable. */
  source: string | null;
  auth: "secret" | "github-token";
  /** The goal's folder is relative to the top of the repository. */
  folder: string;
  setUp: string[];
  /** Each goal is given as the arguments of `goalctl run`. */
  goals: string[][];
  runners: number;
  minutes: number;
  triage: { command: string; runs: number; seconds: number; label: string } | null;
}

const FOR_PATCH =
  '# No patch holds an ignored file, so work that needs one goes back to the agent.\nGOAL_SHELL_FOR_PATCH: "1"';

export function renderWorkflow(workflow: Workflow): string {
  const { folder, minutes, triage } = workflow;
  const shared = {
    minutes,
    permissions: renderSignIn(workflow).permissions,
    folder: scalar(folder, "The folder"),
    prepare: renderPreparation(workflow),
    run: renderRun(workflow),
  };
  const top = renderHead(workflow);
  if (triage === null) return top + fillYaml(goalJobs, { ...shared, ...renderMatrix(workflow) });
  const texts = { command: scalar(triage.command, "--check"), label: scalar(triage.label, "--label") };
  return top + fillYaml(triageJobs, { ...shared, ...triage, ...texts });
}

export function renderHead({ name, cron }: Workflow): string {
  return fillYaml(head, {
    name: scalar(name, "--name"),
    group: scalar(`goal-shell-${name}`, "--name"),
    schedule: cron === null ? "" : `schedule:\n  - cron: ${scalar(cron, "--schedule")}`,
  });
}

export function renderSignIn({ auth }: Workflow): { permissions: string; token: string } {
  const secret = `COPILOT_GITHUB_TOKEN: ${expression("secrets.COPILOT_GITHUB_TOKEN")}`;
  return auth === "secret"
    ? { permissions: "contents: read", token: secret }
    : { permissions: "contents: read\ncopilot-requests: write", token: `GITHUB_TOKEN: ${expression("github.token")}` };
}

export function renderPreparation(workflow: Workflow): string {
  return checkoutStep + renderInstallation(workflow, true);
}

export function renderInstallation(
  { source, setUp }: Pick<Workflow, "source" | "setUp">,
  withCopilot: boolean,
): string {
  const version = scalar(devDependencies["@github/copilot"], "Copilot's version");
  return fillYaml(prepareSteps, {
    tools: withCopilot ? "goal-shell and Copilot" : "goal-shell",
    copilot: withCopilot ? ' "@github/copilot@$COPILOT_VERSION"' : "",
    source: source === null ? expression("vars.GOAL_SHELL_SOURCE") : scalar(source, "--install"),
    copilotVersion: withCopilot ? `COPILOT_VERSION: ${version}` : "",
    setUp: setUp.length === 0 ? "" : fillYaml(setUpStep, { commands: scalar(setUp.join("\n"), "--setup") }),
  });
}

function renderRun(workflow: Workflow): string {
  const { goals, triage } = workflow;
  return fillYaml(runSteps, {
    ...renderHiddenChecks(workflow),
    condition: triage === null ? "" : "if: steps.tests.outputs.failed != '0'",
    token: renderSignIn(workflow).token,
    forPatch: triage === null ? FOR_PATCH : "",
    number: goals.length > 1 ? expression("matrix.goal") : 1,
    goals: jsonBlock(goals.map(withoutHiddenChecks)),
  });
}

/** `secrets` are lines for a step's `env`. `hidden` is for its script, and moves them from there into `words`. */
export function renderHiddenChecks(workflow: Workflow): { secrets: string; hidden: string } {
  const names = hiddenCheckSecrets(workflow);
  return {
    secrets: names.map((name) => `${name}: ${expression(`secrets.${name}`)}`).join("\n"),
    hidden: names.length === 0 ? "" : hiddenLoop,
  };
}

export function withoutHiddenChecks(words: readonly string[]): string[] {
  return words.filter((word) => !isHiddenCheck(word));
}

/** The secrets that hold the commands of the hidden checks, in their order. */
export function hiddenCheckSecrets({ goals: [words = []] }: Workflow): string[] {
  return words.filter(isHiddenCheck).map((_, at) => `GOAL_HIDDEN_CHECK_${at + 1}`);
}

function isHiddenCheck(word: string): boolean {
  return word.startsWith("--hidden-check=");
}

/** The matrix holds only numbers, since Actions puts its values into expressions. */
function renderMatrix({ goals, runners }: Workflow): Record<string, string> {
  const axes = Object.entries({ goal: goals.length, runner: runners }).filter(([, count]) => count > 1);
  const rows = axes.map(
    ([axis, count]) => `    ${axis}: [${Array.from({ length: count }, (_, at) => at + 1).join(", ")}]`,
  );
  const goal = goals.length > 1 ? expression("matrix.goal") : 1;
  return {
    strategy: axes.length === 0 ? "" : ["strategy:", "  fail-fast: false", "  matrix:", ...rows].join("\n"),
    artifact: `goal-${goal}${runners > 1 ? `-runner-${expression("matrix.runner")}` : ""}`,
    verdict: runners > 1 ? "" : verdictStep,
    winners: runners > 1 ? `\n${fillYaml(winnersJob, { count: goals.length })}` : "",
  };
}

function expression(name: string): string {
  return `\${{ ${name} }}`;
}
