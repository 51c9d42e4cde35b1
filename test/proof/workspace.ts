import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { DEFAULT_SETTINGS, type Settings } from "../../src/goal/settings";
import { ProjectFiles } from "../../src/proof/project-files";
import { skipIfQuick } from "../support/tier";

// A version manager's shim costs more than the tests that it starts.
const python = spawnSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).stdout;

export const env = {
  // npm's variables would point a project's own `npm test` at this repo.
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|GIT_)/i.test(name))),
  PATH: python?.includes("/versions/") ? `${dirname(python)}:${process.env.PATH}` : process.env.PATH,
  // Loading extra certificates can triple the time that each Node takes to start.
  NODE_EXTRA_CA_CERTS: undefined,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
  npm_config_update_notifier: "false",
  // An Inspector must not find a Copilot here, which would be online and use the real home folder.
  GOAL_SHELL_COPILOT: "/no-copilot",
  // A test that is about mutants lifts this.
  GOAL_SHELL_MAX_MUTANTS: "0",
  PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
};

export const COMMIT = "git init -q && git add -A && git commit -q --allow-empty -m start";

export function settingsWith(settings: Partial<Settings> = {}): Settings {
  return { ...DEFAULT_SETTINGS, ...settings };
}

/** A project in a temporary folder, removed after the test. `setUp` is a shell script; `root` is the goal's subfolder. */
export function workspace(files: Record<string, string> = {}, { setUp = COMMIT, root: subfolder = "" } = {}) {
  skipIfQuick();
  const home = realpathSync(mkdtempSync(join(tmpdir(), "proof-")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const [top, dir] = [join(home, "project"), join(home, "state")];
  const root = join(top, subfolder);
  const shell = (script: string, cwd = root) =>
    execFileSync("sh", ["-ec", script], { cwd, env, encoding: "utf8", stdio: "pipe" });
  const write = (edits: Record<string, string>, folder = root) => {
    for (const [path, text] of Object.entries(edits)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
  };
  mkdirSync(top);
  write(files, top);
  shell(setUp, top);
  const newProjectFiles = () => new ProjectFiles({ root, dir, env: { ...env, GOAL_SHELL_HOME: home } });
  const project = newProjectFiles();
  return {
    home,
    root,
    dir,
    project,
    newProjectFiles,
    shell,
    write,
    read: (path: string) => readFileSync(join(root, path), "utf8"),
    /** What a shell script changes, as `modified a.txt` lines. */
    async changesBy(script: string) {
      const before = await project.snapshot();
      shell(script);
      return (await project.changes(before, await project.snapshot())).map(({ change, path }) => `${change} ${path}`);
    },
  };
}
