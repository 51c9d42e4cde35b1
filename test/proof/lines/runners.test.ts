import { resolve } from "node:path";
import { expect, test } from "vitest";
import { runChecks } from "../../../src/checks/run-checks";
import { readCodeChange } from "../../../src/proof/code/code-change";
import { readContext } from "../../../src/proof/integrity/context";
import { measureLines } from "../../../src/proof/lines/measure-lines";
import { Store } from "../../../src/workspace/snapshots/store";
import { hasRunner } from "../../corpus/case";
import { env, settingsWith, workspace } from "../workspace";

const bin = (path: string) => `node "${resolve("node_modules", path)}"`;
const SIGN = "exports.sign = (n) => {\n  if (n > 0)\n    return 1;\n  if (n < 0)\n    return -1;\n  return 0;\n};\n";
const scripts = (load: string, source = "sign.js", code = SIGN) => ({
  [source]: code,
  "a.test.js": `${load}\nit("a", () => { sign(1); });`,
  "b.test.js": `${load}\nit("b", () => { sign(-1); });`,
});
const REQUIRE = 'const { sign } = require("./sign");';

test.for([
  { runner: "Mocha", check: `${bin("mocha/bin/mocha.js")} --check-leaks '*.test.js'`, files: scripts(REQUIRE) },
  {
    runner: "Jest, under a coverage threshold",
    check: `${bin("jest/bin/jest.js")} -i --coverage --coverageReporters=none --coverageThreshold='{"global":{"branches":75}}'`,
    files: { ...scripts(REQUIRE), "package.json": "{}" },
  },
  {
    runner: "Vitest, with files that share their modules",
    check: `${bin("vitest/vitest.mjs")} run --globals --no-isolate --maxWorkers=1`,
    files: scripts(
      'import { sign } from "./sign";',
      "sign.ts",
      SIGN.replace("exports.sign = (n)", "export const sign = (n: number)"),
    ),
  },
  {
    runner: "pytest",
    needs: "pytest",
    check: "python3 -m pytest -q",
    files: {
      "sign.py": "def sign(n):\n    if n > 0:\n        return 1\n    if n < 0:\n        return -1\n    return 0\n",
      "test_a.py": "from sign import sign\ndef test_a(): sign(1)\n",
      "test_b.py": "from sign import sign\ndef test_b(): sign(-1)\n",
    },
  },
])("probes know which test file ran a line under $runner", async ({ check, files, needs = "node" }, { skip }) => {
  skip(!hasRunner(needs), `${needs} is not installed`);
  const project = workspace({ ".gitignore": "node_modules\n" });
  const store = new Store({ ...project, env: { ...env, GOAL_SHELL_HOME: project.home } });
  const [baseline, settings] = [await project.project.snapshot(), settingsWith({ check: [check] })];
  project.write(files);
  const { snapshot: current, runs } = await runChecks(store, settings, {});
  expect(runs[0].result, runs[0].excerpt).toBe("pass");
  const context = await readContext(store, { baseline, current, settings, runs, baselineRuns: [], personEdits: [] });
  const { lines, probed } = await measureLines(context, await readCodeChange(context.edits), []);
  expect(lines).toMatchObject({ changed: 5, run: 4, unrun: [{ from: 6, to: 6 }] });
  const ranBy = probed.files[0].probes.map(({ id }) =>
    [...(probed.hits.get(id) ?? [])]
      .map((file) => /(\w)(\.test\.js|\.py)$/.exec(file)?.[1] ?? file)
      .sort()
      .join(""),
  );
  expect(ranBy).toEqual(["ab", "a", "b", "b", ""]);
});
