import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { locateCopilot } from "../../src/agent/copilot/locate";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

const PACKAGE = join(REPOSITORY, "node_modules/@github/copilot");
const { version } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));

export const NPM_LAUNCHER = join(PACKAGE, "npm-loader.js");

/** The pinned Copilot CLI, whatever else is on PATH. */
export const COPILOT = locateCopilot({ GOAL_SHELL_COPILOT: NPM_LAUNCHER }, REPOSITORY);

/** The HOME of every test. Copilot takes seconds to unpack itself there, so it is kept between runs. */
export const SHARED_HOME = join(realpathSync(tmpdir()), `goal-shell-test-home-${userInfo().uid}-${version}`);

/** vitest's global set-up. Unpacks to one side and then renames, so that runs started together never see half of it. */
export async function setup() {
  if (existsSync(SHARED_HOME)) return;
  const home = mkdtempSync(`${SHARED_HOME}-`);
  try {
    mkdirSync(join(home, ".cache"));
    const env = { HOME: home, USERPROFILE: home, COPILOT_OFFLINE: "true", COPILOT_AUTO_UPDATE: "false" };
    await execa(COPILOT.command, [...COPILOT.args, "--help"], { env, extendEnv: false });
    renameSync(home, SHARED_HOME);
  } catch (error) {
    if (!existsSync(SHARED_HOME)) throw error;
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
