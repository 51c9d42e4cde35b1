import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listGoals } from "../store/lookup";
import { backlogStory, commitDemoProject } from "./backlog-story";
import { offlineEnv } from "./offline-env";
import { writeDemoProject } from "./project";
import { startScriptedModel } from "./scripted-model";
import { demoStory } from "./story";

export interface Demo {
  project: string;
  /** This is the whole environment, so that the person's own Copilot config and goals are never read or written. */
  env: Record<string, string>;
  close(): void;
}

export async function startDemo(
  paceMs: number,
  inherited: NodeJS.ProcessEnv,
  withBacklog: boolean = false,
): Promise<Demo> {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "goal-shell-demo-")));
  const project = join(root, "importer");
  writeDemoProject(project);
  const state = join(root, "state");
  const copyOf = (title: string): string =>
    listGoals(state).goals.find(({ objective }) => objective.startsWith(title))?.cwd ?? "";
  const model = await startScriptedModel(withBacklog ? backlogStory(copyOf, paceMs) : demoStory(project, paceMs));
  // A backlog's copies are in the state folder, so Copilot is to trust that too.
  const env = offlineEnv(
    { modelUrl: model.url, home: root, copilotHome: join(root, ".copilot"), project: root },
    inherited,
  );
  if (withBacklog) commitDemoProject(project, env);
  return {
    project,
    env: { ...env, GOAL_SHELL_HOME: state, npm_config_update_notifier: "false" },
    close(): void {
      void model.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
