import { expect, test } from "vitest";
import { declaresRefactor } from "../../../src/goal/wording";
import { changesLogic } from "../../../src/proof/code/logic";

test.for([
  [
    "a.js",
    "const f = x => { return [x, 'a'] }",
    '// Why.\r\nconst f = (x) => {\r\n  return ([\r\n x,\r\n "a",\r\n]);\r\n};',
  ],
  ["a.js", 'exports.version = "1.2.3";', 'exports.version = "1.3.0-beta.1";'],
  [
    "a.ts",
    "export const f = (a) => a;",
    'import type { B } from "b";\nexport interface A {}\nexport const f = <T>(a: T): T => a;',
  ],
  ["a.py", '__version__ = "1.0"\nversion_info = (1, 0)', '"""About."""\n__version__ = "1.1"\nversion_info = (1, 1)'],
  [
    "a.py",
    "def f(a):\n  return g(a, 1)",
    'def f(a):\n    """Why."""\n    return g(\n        a,\n        1,  # One.\n    )',
  ],
  [
    "a.go",
    'package a\nconst Version = "v1.0.0"\nfunc F() { a(); b() }',
    'package a\n\nconst Version = "v1.1.0"\n\n// F is.\nfunc F() {\n\ta()\n\tb()\n}',
  ],
  ["a.rs", 'pub const VERSION: &str = "1.0";', '/// It.\npub const VERSION: &str = "1.1";\n#[cfg(test)]\nmod tests {}'],
  ["A.java", "class A {\nint a;\n}", "/**\n * It.\n */\nclass A {\n  // Why.\n  int a;\n}"],
  ["a.rb", 'VERSION = "1.0".freeze', '# It.\nVERSION = "1.1".freeze'],
])("%s: from %j, %j changes no logic", async ([path, before, after]) => {
  expect(await changesLogic(path, before, after)).toBe(false);
});

test.for([
  ["a.js", "f((a + b) * c)", "f(a + b * c)"],
  ["a.js", "function f() { return a }", "function f() { return\na }"],
  ["a.js", "for (; a; );", "for (; ; a);"],
  ["a.js", "f()", '"use strict"; f()'],
  ["a.js", "f(`a b`)", "f(`a  b`)"],
  ["a.js", 'const MIN_VERSION = "1.2";', 'const MIN_VERSION = "1.3";'],
  ["a.js", 'const f = () => ({ version: "1.0" });', 'const f = () => ({ version: "2.0" });'],
  ["a.ts", "enum A { B }", "enum A { C, B }"],
  ["a.py", "a = (1)", "a = (1,)"],
  ["a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()"],
  ["a.py", "VERSION = 1", "VERSION = 2"],
  ["a.go", "package a", "//go:build linux\npackage a"],
  ["a.rs", "fn f() { vec![0; 3] }", "fn f() { vec![0, 3] }"],
  ["a.c", "int f(int *a) {\n}", "int f(int *a) {\n*a = 1;\n}"],
  ["a.vue", "<p>a</p>", "<p>b</p>"],
])("%s: from %j, %j does", async ([path, before, after]) => {
  expect(await changesLogic(path, before, after)).toBe(true);
});

test.for([
  ["Refactored the parser into two functions.", true],
  ["Extracted cells(). Behaviour is unchanged.", true],
  ["Renamed it, with no functional change.", true],
  ["Added a discount.", false],
  ["This is not a refactor: it adds a discount.", false],
])("%j declares a refactor: %s", ([summary, declares]) => {
  expect(declaresRefactor(summary)).toBe(declares);
});
