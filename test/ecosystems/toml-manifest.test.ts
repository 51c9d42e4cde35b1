import { expect, test } from "vitest";
import { restoreManifest } from "../../src/ecosystems/manifests";

const PYTHON = '[project]\nname = "a"\n\n[tool.pytest.ini_options]\naddopts = "-q"\n';
const CARGO = '[package]\nname = "a"\n\n[[bin]]\nname = "one"\ntest = false\n';
const restore = (path, original, current) => restoreManifest(path, original, current, new Set());

test.each([
  ["pyproject.toml", PYTHON, `\ufeff${PYTHON.replaceAll("\n", "\r\n")}# A comment.\n`],
  ["pyproject.toml", PYTHON, `tool.pytest.ini_options = { addopts = '-q' }\n[project]\nname = "b"\n`],
  ["pyproject.toml", PYTHON, `${PYTHON}[tool.poetry]\nreleased = 2026-01-02\nweight = 1.0\n`],
  ["Cargo.toml", CARGO, `${CARGO.replace("[[bin]]", '[[bin]]\nname = "new"\n[[bin]]')}[dependencies]\nharness = "1"\n`],
])("in %s another spelling, or an unprotected key, is no change (%#)", (path, original, current) => {
  expect(restore(path, original, current)).toBeNull();
});

test.each([
  ["pyproject.toml", PYTHON, '[project]\nname = "a"\n'],
  ["pyproject.toml", PYTHON, PYTHON.replace('"-q"', '"- q"')],
  ["pyproject.toml", PYTHON, `${PYTHON}[unclosed`],
  ["Cargo.toml", CARGO, `lib = { doctest = false }\n${CARGO}`],
  ["Cargo.toml", CARGO, `${CARGO}[[test]]\nname = "all"\npath = "empty.rs"\n`],
])("in %s a protected key is put back however it was changed (%#)", (path, original, current) => {
  const restored = restore(path, original, current);
  expect(restored).not.toBeNull();
  expect(restored).not.toMatch(/- q|unclosed|doctest|empty\.rs/);
  expect(restored).toMatch(/addopts = "-q"|test = false/);
});
