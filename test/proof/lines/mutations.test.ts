import { expect, test } from "vitest";
import { applyMutation } from "../../../src/proof/lines/mutations";
import { probeFile } from "../../../src/proof/lines/probe-file";

async function mutants(path: string, body: string) {
  const wrap = { js: "function f() { @ }", py: "def f():\n    @", go: "package a\nfunc f() { @ }", rs: "fn f() { @ }" };
  const [start, end] = wrap[path.split(".")[1]].split("@");
  const text = start + body + end;
  const plan = { notes: "", firstId: 0, changed: new Set([0, 1, 2]), oldParts: new Set<string>() };
  const all = (await probeFile(path, text, plan)).probes.flatMap(({ mutations }) => mutations);
  return all
    .sort((one, other) => one.rank - other.rank)
    .map((one) => applyMutation(text, one))
    .map((mutated) => mutated.slice(start.length, mutated.length - end.length));
}

test.for([
  ["a.js", "return a && b >= 0.5;", ["return a && b > 0.5;", "return a && b >= 1.5;", "return a || b >= 0.5;"]],
  ["a.js", "await save(true);", ["await save(false);", "{};"]],
  ["a.js", 'return "a" + constructor;', []],
  [
    "a.py",
    "return a is not None or b not in c",
    ["return a is None or b not in c", "return a is not None or b in c", "return a is not None and b not in c"],
  ],
  ["a.py", "return True", ["return False"]],
  ["a.go", "n += size(a != b)", ["n += size(a == b)", "n -= size(a != b)"]],
  [
    "a.rs",
    "let a: Vec<[u8; 2]> = g(&b, *c < 3, false);",
    [
      "let a: Vec<[u8; 2]> = g(&b, *c <= 3, false);",
      "let a: Vec<[u8; 2]> = g(&b, *c < 4, false);",
      "let a: Vec<[u8; 2]> = g(&b, *c < 3, true);",
    ],
  ],
])("the likeliest bugs come first: %s %s", async ([path, body, expected]) => {
  expect(await mutants(path, body)).toEqual(expected);
});

test.for([
  ["a.js", "if (n > 3) this.logger.warn(n + 1);"],
  ["a.js", "throw new RangeError(n - 1);"],
  ["a.js", "setTimeout(again, 100);"],
  ["a.py", 'logging.info("%d", n + 1)'],
  ["a.py", "raise ValueError(n + 1)"],
  ["a.go", 'return make([]int, 0, 8), fmt.Errorf("%d", n+1)'],
  ["a.go", 'log.Printf("%d", n+1)'],
  ["a.rs", 'if n > 3 { eprintln!("{}", n + 1); }'],
])("logs, messages, waits and capacities are left alone: %s %s", async ([path, body]) => {
  expect(await mutants(path, body)).toEqual([]);
});

test("what runs inside a timer is still logic", async () => {
  expect(await mutants("a.js", "setTimeout(() => { return a < b; });")).toEqual([
    "setTimeout(() => { return a <= b; });",
  ]);
});
