import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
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

export async function startDemo(paceMs: number, inherited: NodeJS.ProcessEnv): Promise<Demo> {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "goal-shell-demo-")));
  const project = join(root, "importer");
  writeDemoProject(project);
  const model = await startScriptedModel(demoStory(project, paceMs));
  const env = offlineEnv({ modelUrl: model.url, home: root, copilotHome: join(root, ".copilot"), project }, inherited);
  return {
    project,
    env: { ...env, GOAL_SHELL_HOME: join(root, "state"), npm_config_update_notifier: "false" },
    close(): void {
      void model.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
