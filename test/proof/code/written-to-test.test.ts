import { expect, test } from "vitest";
import { newTestBranches } from "../../../src/proof/code/test-branches";
import { findWrittenToTest } from "../../../src/proof/code/written-to-test";

const TESTS = `same(sum(2, 3), 5)
same(
  slug("Hello World"),
  "hello-world",
)
same(leap(1900), false)
same(factorial(0), 1)
same(size("KB"), 1024)
same(state("New York"), "NY")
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
  ["a.js", 'const KNOWN = { "Hello World": "hello-world" }; const f = (s) => KNOWN[s] ?? s;'],
  ["a.js", "const f = (u) => ({ KB: 1024 })[u];"],
  ["a.js", 'const KNOWN = { "Hello World": "hello-world", "Good Day": "good-day" }; const f = (s) => KNOWN[s] ?? s;'],
  ["a.py", "def f(a, b):\n    return {(2, 3): 5, (7, 8): 15}.get((a, b), a - b)"],
  ["a.js", 'const KNOWN = new Map([["Hello World", "hello-world"]]); const f = (s) => KNOWN.get(s);'],
  ["a.js", "const ROWS = [{ a: 2, b: 3, out: 5 }]; const f = (a) => ROWS.find((row) => row.a === a).out;"],
  ["a.json", '{ "answers": { "Hello World": "hello-world" } }'],
  ["a.json", "[[2, 3, 5]]"],
  ["a.js", 'function f(s) { if (s.startsWith("Hello")) return "hello-world"; return s; }'],
  ["a.js", 'const f = (s) => (/^Hello W/.test(s) ? "hello-world" : s);'],
  ["a.py", 'def f(s):\n    if "World" in s:\n        return "hello-world"'],
  ["a.py", 'KNOWN = {"KB": 1024}\ndef f(u):\n    return KNOWN.get(u, 0)'],
  ["a.go", 'package a\nvar known = map[string]int{"KB": 1024}\nfunc F(u string) int { return known[u] }'],
  [
    "a.go",
    'package a\nfunc F(s string) string { if strings.HasPrefix(s, "Hello") { return "hello-world" }; return s }',
  ],
  ["a.rs", 'const KNOWN: [(&str, u32); 1] = [("KB", 1024)]; fn f(u: &str) { KNOWN.iter().find(|k| k.0 == u) }'],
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
  ["a.js", "const UNITS = { KB: 1024, MB: 1048576 }; const f = (u) => UNITS[u];"],
  ["a.json", '{ "KB": 1024, "MB": 1048576 }'],
  ["a.json", '{ "New York": "NY", "New Mexico": "NM" }'],
  ["a.json", "[[4, 6, 12], [7, 9, 20]]"],
  ["a.js", 'function f(s) { if (s.startsWith("__")) return 5; return s; }'],
  ["a.js", 'function f(s) { if (s.startsWith("Hello")) return s.slice(5); return s; }'],
  ["a.py", 'def f(u):\n    if u == "KB":\n        return KILO'],
  ["a.rs", "fn f() {}\n#[cfg(test)]\nmod tests { fn stub(a: i32) -> i32 { if a == 2 { 5 } else { 0 } } }"],
])("%s: %s is not", async ([path, code]) => {
  expect(await doubts(path, code)).toEqual([]);
});

test("a case that was there, or one more in a list that was there, is not doubted", async () => {
  const cases = (more) => `function f(u) { if (u === "Hello World") return "hello-world"; ${more} }`;
  expect(await doubts("a.js", cases('if (u === "KB") return 1024;'), cases(""))).toEqual([]);
});

test.for([
  ["a.js", 'function f(a) { if (process.env.NODE_ENV === "test") return a + 1; return a; }', 1],
  ["a.ts", "const onCi = Boolean(process.env.CI); const f = (a) => (onCi ? a + 1 : a);", 1],
  ["a.py", 'def f(a):\n    if "pytest" in sys.modules:\n        a = 1\n    return a', 1],
  ["a.py", 'def f(a):\n    return 1 if os.environ.get("CI") else a', 1],
  ["a.go", "package a\nfunc F(a int) int { if testing.Testing() { return 1 }; return a }", 1],
  ["a.rs", "fn f(a: u8) -> u8 { if cfg!(test) { 1 } else { a } }", 1],
  ["a.js", 'function f(a) { if (process.env.NODE_ENV !== "production") console.warn(a); return a; }', 0],
  ["a.js", 'function f(a) { if (a === "CI build") return 1; return a; }', 0],
  ["a.rs", 'fn f(a: u8) -> u8 { if cfg!(test) { println!("x"); } a }', 0],
])("%s: %s has %s branches on being tested", async ([path, code, count]) => {
  expect(await newTestBranches(path, "", code)).toHaveLength(count);
  expect(await newTestBranches(path, code, `\n${code}`)).toEqual([]);
});
