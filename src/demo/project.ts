import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const DEMO_OBJECTIVE = "Make the CSV importer handle files saved on Windows";
export const DEMO_CHECK = "npm test";

export const WINDOWS_TESTS = `import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "../src/parse.js";

test("CRLF line ends", () => {
  assert.deepEqual(parse("name,age\\r\\nAda,36\\r\\n"), [{ name: "Ada", age: "36" }]);
});

test("a byte-order mark before the header", () => {
  assert.deepEqual(Object.keys(parse("\\uFEFFname\\nAda")[0]), ["name"]);
});
`;

const FILES: Readonly<Record<string, string>> = {
  "package.json": `${JSON.stringify({ name: "importer", type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,
  "src/parse.js": `export function parse(text) {
  const lines = text.split("\\n");
  const [header, ...rows] = lines.filter(Boolean).map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));
}
`,
  "test/parse.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "../src/parse.js";

test("one row", () => {
  assert.deepEqual(parse("name,age\\nAda,36"), [{ name: "Ada", age: "36" }]);
});

test("only a header", () => {
  assert.deepEqual(parse("name,age\\n"), []);
});
`,
  "test/windows.test.js": WINDOWS_TESTS,
};

export function writeDemoProject(root: string): void {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}
