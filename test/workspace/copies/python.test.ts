import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasRunner } from "../../corpus/case";
import { projectWith } from "./project";

const PROJECT = '[project]\nname = "calc"\nversion = "1.0"\nrequires-python = ">=3.8"\n';
const inCopyOnly = (path: string) => [{ path, content: Buffer.from("print('copy')"), mode: "100644" }];

/** A venv as pip leaves it after an editable install, with one script. */
const venvAt = (folder: string) => `python3 -m venv --without-pip ${folder}; venv=$(cd ${folder}; pwd)
  echo $PWD/backend/src > $(echo $venv/lib/*/site-packages)/calc.pth
  printf '#!%s\\nimport calc, sys\\nopen(sys.prefix + "/written", "w")\\n' $venv/bin/python > $venv/bin/tool; chmod +x $venv/bin/tool`;

describe.skipIf(!hasRunner("python"))("an editable install of backend/src leads into the copy", () => {
  const files = { "backend/pyproject.toml": PROJECT, "backend/src/calc/__init__.py": "print('real')" };
  test.each([
    { venv: ".venv", command: ".venv/bin/tool" },
    { venv: "backend/env", command: ". backend/env/bin/activate; tool" },
    { venv: "../env", command: "../env/bin/tool" },
    { venv: "$HOME/envs/calc", command: "~/envs/calc/bin/tool" },
    { venv: "$HOME/envs/calc", command: "tool", isActive: true },
  ])("with a venv at $venv, for $command", async ({ venv, command, isActive }) => {
    const { sh, env, today, inCopy, fingerprint } = projectWith({ ...files, ".gitignore": "env\n" });
    sh(venvAt(venv));
    if (isActive) env.PATH = `${env.HOME}/envs/calc/bin:${env.PATH}`;
    const expectUntouched = fingerprint();
    expect(await inCopy(command, { ...(await today()), mix: inCopyOnly("backend/src/calc/__init__.py") })).toBe(
      "copy\n",
    );
    expectUntouched();
  });

  test("with no venv", async () => {
    const { sh, today, inCopy } = projectWith(files);
    sh("site=$(python3 -m site --user-site); mkdir -p $site; echo $PWD/backend/src > $site/calc.pth");
    const mix = inCopyOnly("backend/src/calc/__init__.py");
    expect(await inCopy("python3 -c 'import calc'", { ...(await today()), mix })).toBe("copy\n");
  });
});

test("a launcher as pip makes them on Windows starts the copy's interpreter", async () => {
  const { write, root, inCopy } = projectWith({ ".venv/pyvenv.cfg": "", ".gitignore": ".venv\n" });
  write({ ".venv/Scripts/pip.exe": `MZ\0#!${root}/.venv/Scripts/python.exe\nPK\x03\x04` });
  const [copy, launcher] = (await inCopy("pwd; echo; cat .venv/Scripts/pip.exe")).split("\n\n");
  expect(launcher).toBe(`MZ\0#!"${copy}/.venv/Scripts/python.exe"\nPK\x03\x04`);
});

const TOOLS = {
  uv: {
    manifest: `${PROJECT}[build-system]\nrequires = ["uv_build"]\nbuild-backend = "uv_build"\n[tool.uv.build-backend]\nmodule-root = "lib"`,
    install: "uv sync -q; cd .venv",
  },
  poetry: {
    manifest: `${PROJECT}[tool.poetry]\npackages = [{ include = "calc", from = "lib" }]`,
    install: "poetry install -q; cd ~/environments/calc-*",
  },
};

for (const [tool, { manifest, install }] of Object.entries(TOOLS)) {
  test.skipIf(spawnSync("sh", ["-c", `command -v ${tool}`]).status !== 0)(
    `under ${tool}, a copy runs its own code with the same packages, and changes no real environment`,
    async () => {
      const project = projectWith({ "pyproject.toml": manifest, "lib/calc/__init__.py": "print('real')" });
      Object.assign(project.env, {
        UV_OFFLINE: "1",
        UV_CACHE_DIR: join(project.dir, "uv"),
        POETRY_CACHE_DIR: join(project.dir, "poetry"),
        POETRY_VIRTUALENVS_PATH: join(project.home, "home/environments"),
        VIRTUALENV_NO_PERIODIC_UPDATE: "1",
        PYTHONDONTWRITEBYTECODE: "1",
      });
      project.sh(`${install}; cd lib/*/site-packages; mkdir extra; touch extra/__init__.py`);
      const expectUntouched = project.fingerprint();
      const files = { ...(await project.today()), mix: inCopyOnly("lib/calc/__init__.py") };
      expect(await project.inCopy(`${tool} run python -c "import extra, calc"`, files)).toMatch(/copy\n$/);
      expectUntouched();
    },
  );
}
