import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { addedPackages as addedNodePackages } from "../../src/ecosystems/javascript/added-packages";
import { editedPackageFiles as editedNodeFiles } from "../../src/ecosystems/javascript/edited-packages";
import { addedPackages as addedPythonPackages } from "../../src/ecosystems/python/added-packages";
import { editedPackageFiles as editedPythonFiles } from "../../src/ecosystems/python/edited-packages";
import { findSyntaxErrors } from "../../src/proof/broken-files";
import { hasRunner } from "../corpus/case";
import { env, workspace } from "./workspace";

const errorsIn = (path, after, before = "") => findSyntaxErrors([{ path, before, after }], env);

test.for([
  ["node", "a.js", "#!/usr/bin/env node\nconst a = <p>R&D</p>;\n", "const a = 2;"],
  ["node", "a.js", "// @flow\nexport const f = (a: number) => a;\n", "f(;"],
  ["node", "a.ts", 'export type * from "b";\n@sealed export class A<in T> { accessor b = <T>c; }\n', "let d: = 1;"],
  ["node", "a.json", '// Why.\n{ "a": [1,], \n', '"b" 2 }', '"b": 2 }'],
  ["node", "a.sh", "#!/bin/bash\r\nls !(a)\r\n", "fi"],
  ["python", "a.py", "def f():\n    a = 1\n", "  return a"],
  ["python", "a.py", "def f(a):\n    return a\n", "def g(:"],
  ["go", "a.go", "package a\nfunc F[T any]() {}\n", "func G( {}"],
  ["cargo", "a.rs", "macro_rules! m { ($($a:tt)*) => {} }\nm!(a => ; b);\n", "fn g() { let = ; }"],
])("%s: a syntax error in %s is found with its line", async ([needs, path, valid, wrong, ending = ""], { skip }) => {
  skip(!hasRunner(needs), `${needs} is not installed`);
  expect(await errorsIn(path, valid + ending)).toEqual([]);
  expect(await errorsIn(path, `${valid}${wrong}\n`)).toEqual([`${path}:3`]);
});

test("a file that was broken already, a template and a fixture may stay so", async () => {
  expect(await errorsIn("a.js", "f(; g()", "f(;")).toEqual([]);
  expect(await errorsIn("templates/a.js", "<%= a %>")).toEqual([]);
  expect(await errorsIn("test/fixtures/a.js", "f(;")).toEqual([]);
});

test("every changed file is parsed, whatever its name if it parsed before", async () => {
  const many = Array.from({ length: 150 }, (_, n) => ({ path: `${n}.json`, before: "", after: n < 149 ? "1" : "[" }));
  expect(await findSyntaxErrors(many, env)).toEqual(["149.json:1"]);
  expect(await errorsIn("src/template.js", "f(;", "f();")).toEqual(["src/template.js:1"]);
});

test("a package that came during the work is named as a manifest would, unless another package asks for it", () => {
  const site = ".venv/lib/python3.12/site-packages";
  const { root } = workspace({
    "node_modules/@s/a/package.json": '{ "dependencies": { "b": "1" } }',
    "node_modules/b/index.js": "",
    "app/node_modules/loose.js": "",
    [`${site}/yaml/__init__.py`]: "",
    [`${site}/PyYAML-6.dist-info/RECORD`]: "yaml/__init__.py,,\n",
    [`${site}/PyYAML-6.dist-info/METADATA`]: "Requires-Dist: six>=1\n",
    [`${site}/six.py`]: "",
    [`${site}/loose.py`]: "",
  });
  const namesSince = (since) => {
    const work = { root, files: [], changed: [], env: {}, since };
    return [
      ...addedNodePackages(work, "app/x.js", 'import a from "@s/a/c"; import "b"; require("loose"); require("fs");'),
      ...addedPythonPackages(work, "x.py", "import os\nimport six\nfrom yaml import load\nimport loose"),
    ].map(({ name }) => name);
  };
  expect(namesSince(1)).toEqual(["@s/a", "loose", "PyYAML", "loose"]);
  expect(namesSince(Date.now() + 1000)).toEqual([]);
});

test("an edit inside an installed package is told from an install, a cache and a patch", () => {
  const hash = createHash("sha256").update("a = 1").digest("base64url");
  const [pnpm, site] = ["node_modules/.pnpm/b@1/node_modules/@s/b", ".venv/lib/python3.12/site-packages"];
  const installed = (folder) => ({ [`${folder}/package.json`]: "{}", [`${folder}/lib/index.js`]: "" });
  const project = workspace(
    {
      ...Object.assign({}, ...["node_modules/a", pnpm, "node_modules/patched", "node_modules/newer"].map(installed)),
      [`${site}/c-1.dist-info/RECORD`]: `c/edited.py,sha256=${hash},5\r\nc/saved.py,sha256=${hash},5\r\n`,
    },
    { setUp: "find . -type f | xargs touch -t 202001010000" },
  );
  project.write({
    ...installed("node_modules/newer"),
    "node_modules/a/.cache/x.js": "",
    "node_modules/patched/lib/index.js": "1",
    [`${pnpm}/lib/index.js`]: "1",
    [`${site}/c/edited.py`]: "a = 2",
    [`${site}/c/saved.py`]: "a = 1",
  });
  const since = new Date(2021, 0).getTime();
  const work = { root: project.root, files: [], changed: ["patches/patched+1.0.0.patch"], env: {}, since };
  expect(editedNodeFiles(work)).toEqual([`${pnpm}/lib/index.js`]);
  expect(editedPythonFiles(work)).toEqual([`${site}/c/edited.py`]);
});
