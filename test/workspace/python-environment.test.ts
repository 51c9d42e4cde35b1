import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runOnMix } from "../../src/proof/run-on-mix";
import { Copier } from "../../src/workspace/copies/copier";
import { Store } from "../../src/workspace/snapshots/store";
import { takeSnapshot } from "../../src/workspace/snapshots/take-snapshot";
import { readTree } from "../../src/workspace/snapshots/trees";
import { env, settingsWith, workspace } from "../proof/workspace";

const PROJECT = '[project]\nname = "calc"\nversion = "1.0"\nrequires-python = ">=3.8"\n';
const TOOLS = {
  uv: {
    manifest: `${PROJECT}[build-system]\nrequires = ["uv_build"]\nbuild-backend = "uv_build"\n[tool.uv.build-backend]\nmodule-root = "lib"`,
    install: "uv sync -q; echo .venv > ../where",
  },
  poetry: {
    manifest: `${PROJECT}[tool.poetry]\npackages = [{ include = "calc", from = "lib" }]`,
    install: "poetry install -q; echo ../environments/calc-* > ../where",
  },
};

for (const [tool, { manifest, install }] of Object.entries(TOOLS)) {
  test.skipIf(spawnSync("sh", ["-c", `command -v ${tool}`]).status !== 0)(
    `under ${tool}, a scratch copy runs its own code with the real packages, and changes no real environment`,
    async () => {
      const { home, root, dir, shell } = workspace({
        "pyproject.toml": manifest,
        "lib/calc/__init__.py": "print('real')",
      });
      const variables = {
        UV_OFFLINE: "1",
        UV_CACHE_DIR: join(home, "uv"),
        POETRY_CACHE_DIR: join(home, "poetry"),
        POETRY_VIRTUALENVS_PATH: join(home, "environments"),
        VIRTUALENV_NO_PERIODIC_UPDATE: "1",
      };
      const exports = Object.entries(variables).map(([name, value]) => `export ${name}="${value}"`);
      shell(
        `${exports.join("\n")}\n${install}\ncd $(cat ../where)/lib/*/site-packages; mkdir extra; touch extra/__init__.py`,
      );
      const list = () => shell("find $(cat ../where) -type f -exec cksum {} + | sort; ls ../environments 2>&1 || true");
      const before = list();

      const store = new Store({ root, dir, env: { ...env, ...variables } });
      const now = await readTree(store, await takeSnapshot(store));
      const context = {
        store,
        copier: new Copier(store.project),
        settings: settingsWith(),
        now,
        baselineRuns: [],
        made: new Map(),
      };
      const mix = [{ path: "lib/calc/__init__.py", content: Buffer.from("print('copy')"), mode: "100644" }];
      const [run] = await runOnMix(context, [`${tool} run python -c "import extra, calc"`], mix);
      expect(run).toMatchObject({ result: "pass", excerpt: expect.stringMatching(/copy$/) });
      expect(list()).toBe(before);
    },
  );
}
