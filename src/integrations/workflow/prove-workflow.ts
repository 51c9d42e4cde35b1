import proveJob from "../../../config/workflows/prove.yml.tmpl?raw";
import { UsageError } from "../../goal/errors";
import { type GoalOptions, hasCommands } from "../../goal/settings";
import { flagsOf, parseName, RUNNER_CONFINEMENT, type WorkflowRequest } from "./plan-workflow";
import { renderInstallation } from "./render-workflow";
import { fillYaml, jsonBlock, scalar } from "./yaml-text";

type ProveRequest = Pick<WorkflowRequest, "source" | "folder" | "setUp" | "name"> & { options: GoalOptions };

/** A workflow that judges each pull request. It runs a stranger's code, so it holds no secret and can write nothing. */
export function renderProveWorkflow({ options, ...request }: ProveRequest): { name: string; text: string } {
  if (options.hiddenCheck?.length) {
    throw new UsageError(
      "A pull request's own code could read a hidden check. Give it as --check, or leave it out with --hidden-check none.",
    );
  }
  if (!hasCommands({ ...options, guard: [] }))
    throw new UsageError(
      '--prove needs the command that runs the tests, such as --check "npm test", or --detect-checks.',
    );
  const name = parseName(request.name ?? "prove");
  const text = fillYaml(proveJob, {
    name: scalar(name, "--name"),
    folder: scalar(request.folder, "The folder"),
    install: renderInstallation(request, false),
    flags: jsonBlock(flagsOf({ confine: RUNNER_CONFINEMENT, ...options })),
  });
  return { name, text };
}
