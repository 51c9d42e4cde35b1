import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { SuggestedCheck } from "../../goal/settings";
import { type Folder, suggest } from "../shared/folder";

export async function discover(folder: Folder): Promise<SuggestedCheck[]> {
  const names = [
    "pyproject.toml",
    "pytest.ini",
    "setup.cfg",
    "tox.ini",
    "setup.py",
    "requirements-dev.txt",
    "requirements.txt",
    "conftest.py",
  ];
  const files = names.filter(folder.has);
  const config = [...files, ...(await Promise.all(files.map(folder.read)))].join("\n");
  const tests = await pythonTests(folder);
  const source = files[0] ?? tests?.path;
  if (source === undefined) return [];
  const run = folder.has("uv.lock") ? "uv run " : folder.has("poetry.lock") ? "poetry run " : "";
  const windows = process.platform === "win32";
  const environment = [".venv", "venv"].find(folder.has);
  const local = environment && (windows ? `${environment}\\Scripts\\python` : `${environment}/bin/python`);
  const interpreter = run === "" ? (local ?? (windows ? "python" : "python3")) : `${run}python`;
  const guards = [
    ...(/\[tool\.ruff/.test(config) || folder.has("ruff.toml") || folder.has(".ruff.toml") ? ["ruff check ."] : []),
    ...(/\[(tool\.)?mypy/.test(config) || folder.has("mypy.ini") ? ["mypy ."] : []),
  ].map((tool) => (run === "" && local === undefined ? tool : `${interpreter} -m ${tool}`));
  const pytest = /pytest|conftest/.test(config) || (tests !== undefined && !/\bunittest\b/.test(tests.text));
  const start = tests?.path.includes("/") ? ` discover -s ${dirname(tests.path)}` : "";
  const runner = pytest ? "pytest" : tests && `unittest${start}`;
  return suggest(source, runner && `${interpreter} -m ${runner}`, guards);
}

async function pythonTests(folder: Folder): Promise<{ path: string; text: string } | undefined> {
  for (const place of ["tests/", "test/", ""]) {
    const names = await readdir(join(folder.path, place)).catch(() => []);
    const name = names.find((candidate) => /^(test_.*|.*_test)\.py$/.test(candidate));
    if (name !== undefined) return { path: place + name, text: await folder.read(place + name) };
  }
  return undefined;
}
