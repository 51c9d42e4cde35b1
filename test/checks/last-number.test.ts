import { expect, test } from "vitest";
import { lastNumber, measuredBy } from "../../src/checks/last-number";

test.each([
  ["> app@1.0.0 size\n\n118.5 kB\r\n", 118.5],
  ["   4096 dist/app2.js\n", 4096],
  ["\x1b[32mcoverage:91.25%\x1b[0m", 91.25],
  ["1,204,000 ops/s", 1_204_000],
  ["Zeit: 3,5 s", 3.5],
  ["0,125", 0.125],
  ['{"before":9,"ms":1.2e3}', 1200],
  ["delta=-4.", -4],
  ["12MB/s at 10:03:02 on 2026-12-26 (v1.2.3)", 12],
  ["real\t0m1.234s", null],
  ["NaN Infinity 1e999 .", null],
  ["", null],
])("the last number of %j is %s", (output, number) => {
  expect(lastNumber(output)).toBe(number);
});

test("a command that failed measures nothing, apart from grep counting none", () => {
  expect([measuredBy("at line 3", 1), measuredBy("5", null), measuredBy("0\n", 1)]).toEqual([null, null, 0]);
});
