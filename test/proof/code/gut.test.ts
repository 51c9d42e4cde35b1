import { spawnSync } from "node:child_process";
import { runInNewContext } from "node:vm";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { onlyAsksForNames } from "../../../src/proof/code/assertions";
import { gutChange, readCodeChange } from "../../../src/proof/code/code-change";
import { declaredTests } from "../../../src/proof/code/declared-tests";
import { withNewTests } from "../../../src/proof/code/in-file-tests";
import { withOnlyTests } from "../../../src/proof/code/test-names";
import { env } from "../workspace";

const edit = (path, original, current) => ({
  path,
  role: null,
  after: { mode: "100644" },
  original: Buffer.from(original),
  current: Buffer.from(current),
});
const changed = async (...edits) => (await readCodeChange(edits)).functions.map(({ name }) => name);
const gutted = async (path, text, how = "return") =>
  String((await gutChange(await readCodeChange([edit(path, "", text)]), how))[0].content);

test.for([
  ["a.js", "function f(a) { return g(a, 'x') }", '// Why.\nfunction f(a) {\n  return g(a, "x",);\n}\n'],
  ["a.py", "def f(a):\n    return a\n", 'def f(a):\n    """Says why."""\n    return a  # why\n'],
  ["a.go", "package a\nfunc F() int { return 1 }", "package a\n\n// F says why.\nfunc F() int {\n\treturn 1\n}\n"],
  ["a.rs", "fn f() {}", "/// Why.\nfn f() {}\n#[cfg(test)]\nmod tests { #[test] fn t() { f() } }"],
])("comments, layout and in-file tests are no change of code: %s", async ([path, before, now]) => {
  expect((await readCodeChange([edit(path, before, now)])).files).toEqual([]);
});

test("a Python statement that moves out of its block is a change", async () => {
  const text = (indent) => `def f(a):\n    if a:\n        a()\n${indent}b()\n`;
  expect(await changed(edit("a.py", text("        "), text("    ")))).toEqual(["f"]);
});

test("a callback belongs to its function, a wrapper is none, and a moved function has not changed", async () => {
  const umd = (body) => `(function (root) { ${body} })(this);`;
  expect(
    await changed(
      edit("a.js", umd("function f(a) { a.map((x) => x) }"), umd("function f(a) { a.map((x) => -x) } root.x = 1")),
    ),
  ).toEqual(["f"]);
  expect(await changed(edit("a.js", "function f() { g() }", ""), edit("b.js", "", "function f() { g() }"))).toEqual([]);
  const factory = (more) => `function make() { return { a() {}, ${more} } }`;
  expect(await changed(edit("a.js", factory(""), factory("b() { c() }")))).toEqual(["make.b"]);
});

test("a changed constant changes the functions that use it, beside one that changed itself", async () => {
  const text = (n) =>
    `const MAX = ${n}; const clamp = (a) => min(a, MAX); const same = () => 1; const other = () => ${n};`;
  expect(await changed(edit("a.js", text(1), text(2)))).toEqual(["clamp", "other"]);
});

test("gutted TypeScript gives nothing from each kind of function, and still works while it loads", async () => {
  const source = `const é = "😀"; const table = (): number[] => [1]; export const loaded = table();
    export const arrow = (a: number) => ({ a }); export async function later(): Promise<number> { return 1 }
    export function* each() { yield 1 }
    export class Box extends Array { constructor() { super(); this.full = true } set a(v) { this.b = v } get size() { return 1 } }`;
  const module = { exports: {} };
  runInNewContext(transformSync(await gutted("a.ts", source), { loader: "ts", format: "cjs" }).code, { module });
  const { loaded, arrow, later, each, Box } = module.exports;
  const box = Object.assign(new Box(), { a: 1 });
  expect([...loaded]).toEqual([1]);
  expect([arrow(1), await later(), each().next().value, box.full, box.b, box.size]).toEqual(Array(6).fill(undefined));
});

test("gutted Python keeps its docstring, and gives None or raises", async () => {
  const source =
    'class A:\r\n\tdef f(self): return 1\r\ndef g():\r\n    """Doc."""\r\n    return 2\r\nprint(A().f(), g(), g.__doc__)\r\n';
  const run = async (how) => spawnSync("python3", ["-c", await gutted("a.py", source, how)], { env, encoding: "utf8" });
  expect((await run("return")).stdout.trim()).toBe("None None Doc.");
  expect((await run("throw")).stderr).toContain("RuntimeError: gutted");
});

test("Go results get names, so that a parameter may share the name of their type's package", async () => {
  expect(await gutted("a.go", "package a\nfunc F(url string) (*url.URL, error) { return p(url) }")).toMatch(
    /func F\(url string\) \(_ \*url.URL, _ error\) \{ if loaded\w+ \{ return \}; return p\(url\) \}/,
  );
});

test.for([
  ["", "return ()"],
  ["-> (usize, &'a str)", 'return (0, "",)'],
  ["-> io::Result<Vec<u8>>", "return Ok(Default::default())"],
  ["-> Result<Self, Error>", 'panic!("gutted")'],
])("a Rust function %s is gutted with %s", async ([type, line]) => {
  expect(await gutted("a.rs", `fn f() ${type} { g() }`)).toBe(`fn f() ${type} { if true { ${line}; } g() }`);
});

test("old Rust code gets the new tests in place of its own", async () => {
  const file = (n) => `fn f() -> u8 { ${n} }\n/// Tests.\n#[cfg(test)]\nmod tests { #[test] fn t${n}() {} }\n`;
  expect((await withNewTests("a.rs", file(1), file(2))).replace(/\s+/g, " ")).toBe(
    "fn f() -> u8 { 1 } /// Tests. #[cfg(test)] mod tests { #[test] fn t2() {} }",
  );
});

test("only the wanted tests stay on, with their groups and all that a plan counts", async () => {
  const text = `test("a", (t) => { t.test("old", () => {}); t.test("new", () => {}); });
test("b", (t) => { t.plan(2); t.test("one", () => {}); t.test("two", () => {}); });
test("c", () => {});`;
  const focused = await withOnlyTests(
    "a.test.js",
    text,
    ["a > new", "b > two", "c d"].map((name) => ({ name, file: "a.test.js" })),
  );
  expect([...focused.matchAll(/0 && [\w.]+\("(\w+)/g)].map(([, title]) => title)).toEqual(["old", "c"]);
});

test.for([
  ["a.js", 'test("should work", (t) => { f(); assert.ok(true); t.end(); })', false],
  ["a.js", 'test("works", (t) => { t.deepEqual(f(), []); })', true],
  ["a.js", 'const same = (a, b) => assert.equal(a, b); test("works", () => same(f(), 1))', true],
  ["a.py", "def test_should_work():\n    f()\n    assert True", false],
  ["a.go", "package a\nfunc TestF(t *testing.T) { t.Parallel(); F() }", false],
  ["a.go", "package a\nfunc TestF(t *testing.T) { roundTrip(t, F()) }", true],
  ["a.rs", "#[test] fn works() { f(); assert!(true); }", false],
])("%s: %s asserts: %s", async ([path, text, asserts]) => {
  expect(await declaredTests(path, text)).toMatchObject([{ asserts }]);
});

test.for([
  ["a.js", 'test("a", () => expect(shop.LIMIT).toBeDefined())', true],
  [
    "a.js",
    'test("a", (t) => { const { f } = require("../f"); t.equal(typeof f, "function", "is there"); t.end(); })',
    true,
  ],
  ["a.py", "def test_a():\n    import shop\n    assert hasattr(shop, 'f')\n    assert shop.LIMIT is not None", true],
  ["a.js", 'test("a", () => { assert.ok(shop.UNIT, "is there"); })', true],
  ["a.js", 'test("a", () => { assert.equal(shop.UNIT, "kg"); })', false],
  ["a.js", 'test("a", () => { assert.equal(shop.LIMIT, 5); })', false],
  ["a.js", 'test("a", () => { assert.equal(typeof make(), "function"); })', false],
  ["a.js", 'test("a", () => { const result = f(); assert.ok(result.valid); })', false],
  ["a.py", "def test_a(parsed):\n    assert parsed.valid", false],
])("%s: %s only asks for names: %s", async ([path, text, expected]) => {
  const [declared] = await declaredTests(path, text);
  expect(onlyAsksForNames(declared.statements, (name) => name === "shop")).toBe(expected);
});
