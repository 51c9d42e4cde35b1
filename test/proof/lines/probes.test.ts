import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readHits, rowsOf } from "../../../src/proof/lines/count-lines";
import { probeFile } from "../../../src/proof/lines/probe-file";
import { hasRunner } from "../../corpus/case";
import { env } from "../workspace";

const TSC = resolve("node_modules/.bin/tsc");
const STRICT =
  "--strict --noUnusedLocals --noImplicitReturns --allowUnreachableCode false --target es2022 --lib es2022,dom";

// In each program, a line that ends in RUN must be called run, one in NOT must be named, and no other is counted.
const SCRIPT = `#!/usr/bin/env node
"use strict";
const assert = require("node:assert")
const LIMIT = 3 // RUN
class Base { constructor(n) { this.n = n } } // RUN
class Box extends Base {
  size = 1
  constructor(n) {
    super(n) // RUN
  }
}
const twice = (n) => n * 2 // RUN
const unused = (n) => ({ n }) // NOT
function fail() {
  throw new Error("é😀") // RUN
}
function sort(n) {
  if (n < 0) return "negative" // NOT
  else if (n === 0) // RUN
    return "zero" // NOT
  outer: for (let i = 0; i < LIMIT; i++) // RUN
    for (const j of [1]) if (j) continue outer // RUN
  switch (n) { // RUN
    case 1:
      break // RUN
    case 2:
      n = 5 // NOT
  }
  try {
    fail() // RUN
    n = 7 // NOT
  } catch (error) {
    n = n > 9 // RUN
      ? 0 // NOT
      : twice(n) // RUN
  }
  const price = n > 9 ? n * 8 : n // NOT
  return price || // RUN
    unused(n) // NOT
}
;[1].forEach((n) => console.log(sort(n), new Box(n), (function () { return this })())) // RUN
`;
const TYPED = `type Shape = { kind: "dot" } | { kind: "line"; length: number };
enum Unit { Metre = 1 }
export function size(shape: Shape): number;
export function size(shape: Shape): number {
  switch (shape.kind) { // RUN
    case "dot":
      return 0; // NOT
    case "line":
      return shape.length * Unit.Metre; // RUN
  }
}
const lengths: number[] = [1, undefined].filter((one) => one !== undefined); // RUN
const name = (value: unknown): "text" | "other" =>
  typeof value === "string" && // RUN
  value.length > 0 // RUN
    ? "text" // RUN
    : "other"; // NOT
console.log(size({ kind: "line", length: 2 }), lengths, name("a")); // RUN
`;
const PYTHON = `"""A module."""
from __future__ import annotations
import contextlib, enum
from unittest import mock
class Colour(enum.Enum):
    """Some colours."""
    RED = 1  # RUN
def fail():
    raise ValueError("é😀")  # RUN
def sort(n):
    """Sorts."""
    total: int
    if n < 0: return "negative"  # NOT
    elif n == 0:  # RUN
        return "zero"  # NOT
    with contextlib.suppress(ValueError) as one, contextlib.nullcontext():  # RUN
        fail()  # RUN
        n = 7  # NOT
    for a in 1, 2:  # RUN
        pass
    while (m := n) > 5:  # RUN
        n -= 1  # NOT
    none = [  # RUN
        x * 2  # NOT
        for x in range(n) if x > 5  # RUN
    ]
    price = n * 8 if n > 9 else n  # NOT
    key = lambda x: x  # NOT
    assert price, (  # RUN
        "never shown")
    return (price or  # RUN
            none)  # NOT
with mock.patch("os.open"), mock.patch("builtins.open"), mock.patch.dict("os.environ", clear=True):  # RUN
    result = sort(1)  # RUN
print(result, __doc__, sort.__doc__, list(Colour))  # RUN
`;
const GO = `package main // The program.

import "fmt"

const limit = 3

func sort(n int) (word string) {
	defer func() { recover() }() // RUN
	if n < 0 { // RUN
		return "negative" // NOT
	} else if n == 1 || // RUN
		n == 2 { // NOT
		word = "é😀" // RUN
	} else if n == 3 { // NOT
		return "three" // NOT
	}
outer: // RUN
	for i := 0; i < limit; i++ { // RUN
		continue outer // RUN
	}
	switch n { // RUN
	case 1:
		fallthrough // RUN
	case 2:
		goto end // RUN
	default:
		n = 5 // NOT
	}
end:
	fail() // RUN
	return "late" // NOT
}

func fail() { panic("now") } // RUN

func main() { fmt.Println(sort(1)) } // RUN
`;
const RUST = `//! A program.
#![deny(warnings)]
#![forbid(unsafe_code)]
const fn limit() -> i32 { 3 }
mod inner {
    pub fn half(n: i32) -> Option<i32> {
        let even = Some(n).filter(|n| n % 2 == 0)?; // RUN
        Some(even / 2) // NOT
    }
}
fn sort(n: i32) -> &'static str {
    #[cfg(windows)]
    println!("windows"); // NOT
    let size = match inner::half(n) { // RUN
        Some(half) => half, // NOT
        None => limit(), // RUN
    };
    if size < 0 && // RUN
        (n < 0 || n > 9) { // NOT
        "negative" // NOT
    } else if size > 0 { // RUN
        "é😀" // RUN
    } else {
        "zero" // NOT
    }
}
fn main() { println!("{}", sort(1)); } // RUN
#[cfg(test)]
mod tests { #[test] fn sorts() { super::sort(2); } }
`;

test.for([
  { file: "a.js", text: SCRIPT, needs: "node", run: "node a.js" },
  { file: "crlf.js", text: SCRIPT.replaceAll("\n", "\r\n"), needs: "node", run: "node crlf.js" },
  { file: "a.mts", text: TYPED, needs: "node", run: `"${TSC}" ${STRICT} a.mts && env -i "${process.execPath}" a.mjs` },
  { file: "a.py", text: PYTHON, needs: "python", run: "python3 a.py" },
  { file: "saved.py", text: `\uFEFF${PYTHON.replaceAll("\n", "\r\n")}`, needs: "python", run: "python3 saved.py" },
  { file: "a.go", text: GO, needs: "go", run: "go run a.go" },
  { file: "a.rs", text: RUST, needs: "cargo", run: "rustc --edition 2021 a.rs && ./a" },
])("probes in $file tell which lines ran, and change nothing else", async ({ file, text, needs, run }, { skip }) => {
  skip(!hasRunner(needs), `${needs} is not installed`);
  const cwd = mkdtempSync(join(tmpdir(), "probes é "));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const [notes, lines] = [join(cwd, "notes"), text.split("\n")];
  const output = (source: string) => {
    writeFileSync(join(cwd, file), source);
    return execFileSync("sh", ["-c", `{ ${run}; } 2>&1 || echo FAILED`], { cwd, env, encoding: "utf8" });
  };
  const probed = await probeFile(file, text, {
    notes,
    firstId: 0,
    changed: new Set(lines.keys()),
    oldParts: new Set(),
  });
  writeFileSync(notes, "");
  const plain = output(text);
  expect(plain).not.toContain("FAILED");
  expect(output(probed.text)).toBe(plain);

  const rows = rowsOf(probed, readHits(readFileSync(notes, "utf8")));
  const found = lines.map((line, row) => {
    const mark = rows.has(row) ? (rows.get(row) === "all" ? "RUN" : "NOT") : "";
    return `${line.trim().replace(/ *(\/\/|#) (RUN|NOT)$/, "")} ${mark}`.trim();
  });
  expect(found).toEqual(lines.map((line) => line.trim().replace(/ *(\/\/|#) (RUN|NOT)$/, " $2")));
  expect(probed.text.split("\n").findLastIndex((line) => /(RUN|NOT)\s*$/.test(line))).toBe(Math.max(...rows.keys()));
});
