import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface OfflineOptions {
  modelUrl: string;
  /** This replaces the person's home. Copilot takes seconds to unpack itself there, so runs may share it. */
  home: string;
  copilotHome: string;
  /** Copilot opens this folder without asking for trust. */
  project: string;
}

// Only these variables are passed on, so that no token, proxy or Copilot setting of the person's reaches the run.
const INHERITED =
  /^(?:PATH|PATHEXT|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|SHELL|USER|LOGNAME|TMPDIR|TEMP|TMP|TZ|LANG|LC_\w+|TERM|TERM_PROGRAM\w*|COLORTERM|NO_COLOR|TMUX|WT_SESSION|GOAL_SHELL_COPILOT)$/i;

/** Seeds a temporary Copilot home, and gives the whole environment for running Copilot in it against a scripted model. */
export function offlineEnv(
  options: OfflineOptions,
  inherited: NodeJS.ProcessEnv = process.env,
): Record<string, string> {
  const { modelUrl, home, copilotHome, project } = options;
  mkdirSync(home, { recursive: true });
  mkdirSync(copilotHome, { recursive: true });
  writeFileSync(join(copilotHome, "config.json"), JSON.stringify({ trustedFolders: [realpathSync.native(project)] }));

  const kept = Object.entries(inherited).filter(
    (entry): entry is [string, string] => entry[1] !== undefined && INHERITED.test(entry[0]),
  );
  return {
    ...Object.fromEntries(kept),
    HOME: home,
    USERPROFILE: home,
    COPILOT_HOME: copilotHome,
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: modelUrl,
    COPILOT_MODEL: "gpt-4.1",
  };
}
