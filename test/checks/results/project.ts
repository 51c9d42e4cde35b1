import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { readTests } from "../../../src/checks/results/stored";
import { runCheck } from "../../../src/checks/run-check";
import { env, workspace } from "../../proof/workspace";

const MODULES = fileURLToPath(new URL("../../../node_modules", import.meta.url));

/** A project that can use the test runners of this repo. */
export function projectWith(files: Record<string, string>, variables = {}) {
  const made = workspace(files, { setUp: `ln -s "${MODULES}" node_modules` });
  const project = { ...made, env: { ...env, PATH: `${MODULES}/.bin:${env.PATH}`, NO_COLOR: "1", ...variables } };
  return {
    ...made,
    /** Each test reads `status file: name`. The status of a failure is `fail` for an assertion, and else `throw`. */
    async run(command: string, options = {}) {
      const run = await runCheck(project, command, { kind: "check", timeoutMs: 0, ...options });
      const tests = (await readTests(run))?.map(
        ({ status, assertion, file, name }) => `${assertion === false ? "throw" : status} ${file}: ${name}`,
      );
      return {
        ...run,
        stored: run.tests,
        tests: tests?.sort(),
        output: timeless(readFileSync(run.log, "utf8").replace(/.*\n/, "")),
      };
    },
    /** What the command prints without goal-shell. */
    bare: (command: string) =>
      timeless(
        spawnSync("sh", ["-c", `{ ${command}; } 2>&1`], {
          cwd: made.root,
          env: { ...project.env, CI: "1" },
          encoding: "utf8",
        }).stdout,
      ),
  };
}

function timeless(output: string) {
  return output.replace(/ \(\d+ms\)/g, "").replace(/\d+\.\d+|(?<=duration_ms:? )\d+/g, "N");
}
