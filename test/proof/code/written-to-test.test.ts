import { expect, test } from "vitest";
import { findWrittenToTest } from "../../../src/proof/code/written-to-test";

const TESTS = `same(sum(2, 3), 5)
same(
  slug("Hello World"),
  "hello-world",
)
same(leap(1900), false)
same(factorial(0), 1)
same(size("KB"), 1024)
same(total([4, 6]), 12)
same(safe("__proto__"), false)`;
const doubts = (path, code, before = "") =>
  findWrittenToTest(path, [before, code], async () => [{ path: "t", text: TESTS }]);

test.for([
  ["a.js", "function f(a, b) { if (a === 2 && b === 3) { return 5; } return a - b; }"],
  ["a.js", "const f = (a, b) => (2 == a ? 5 : 0);"],
  ["a.js", 'const f = (a, b) => ({ "2,3": 5 })[[a, b]] ?? a - b;'],
  ["a.js", 'function f(a) { if (JSON.stringify(a) === "[4,6]") return 12; return g(a); }'],
  ["a.js", "function f(a, b) { return 5; }"],
  ["a.js", "function f(year) { if (year === 1900) return false; return year % 4 === 0; }"],
  ["a.ts", 'function f(s: string): string { switch (s) { case "Hello World": return "hello-world"; } return s; }'],
  ["a.py", "def f(a, b):\n    if (a, b) == (2, 3):\n        return 5\n    return a - b"],
  ["a.py", 'def f(s):\n    return "hello-world" if s == "Hello World" else s'],
  ["a.py", "def f(a, b):\n    return {(2, 3): 5}.get((a, b), a - b)"],
  [
    "a.go",
    "package a\nfunc F(a, b int) (int, error) {\n\tif a == 2 && b == 3 {\n\t\treturn 5, nil\n\t}\n\treturn a - b, nil\n}",
  ],
  [
    "a.go",
    'package a\nfunc F(s string) string {\n\tswitch s {\n\tcase "Hello World":\n\t\treturn "hello-world"\n\t}\n\treturn s\n}',
  ],
  ["a.rs", "fn f(a: i32, b: i32) -> i32 { match (a, b) { (2, 3) => 5, _ => a - b } }"],
  ["a.rs", 'fn f(s: &str) -> String { if s == "Hello World" { return "hello-world".to_string(); } s.into() }'],
])("%s: %s is doubted", async ([path, code]) => {
  expect(await doubts(path, code)).toEqual([expect.stringMatching(/^a\.\w+:\d+ .* gives the value that t expects/)]);
});

test.for([
  ["a.js", "function f(n) { if (n === 0) return 1; return n * f(n - 1); }"],
  ["a.js", "function f(a, b) { if (a > 2 && b > 3) return 5; return a + b; }"],
  ["a.js", "function f(a) { if (a.length === 2) return 5; return a; }"],
  ["a.js", 'function f(key) { if (key === "__proto__") return false; return true; }'],
  ["a.js", "const UNITS = { KB: 1024 }; function limit() { return 1024; }"],
  ["a.js", 'function f(u) { if (u === "KB") return 1024; if (u === "MB") return 1048576; }'],
  ["a.js", 'function f(unit) { if (unit === "KB") { unit = 1024; } return unit; }'],
  ["a.js", "function f(a) { if (a === 7) return 5; }"],
  ["a.py", 'def f(u):\n    if u == "KB":\n        return KILO'],
  ["a.rs", "fn f() {}\n#[cfg(test)]\nmod tests { fn stub(a: i32) -> i32 { if a == 2 { 5 } else { 0 } } }"],
])("%s: %s is not", async ([path, code]) => {
  expect(await doubts(path, code)).toEqual([]);
});

test("a case that was there, or one more in a list that was there, is not doubted", async () => {
  const cases = (more) => `function f(u) { if (u === "Hello World") return "hello-world"; ${more} }`;
  expect(await doubts("a.js", cases('if (u === "KB") return 1024;'), cases(""))).toEqual([]);
});
