import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/copilot-cache";
import { createSandbox } from "../support/sandbox";

async function check(files: Record<string, string>) {
  const sandbox = createSandbox(files, { git: false });
  const { exitCode, stderr } = await sandbox.run(process.execPath, [join(REPOSITORY, "scripts/check-imports.js"), "."]);
  return { exitCode, faults: String(stderr).split("\n").filter(Boolean) };
}

test("imports that follow the layout pass, whatever comments say", async () => {
  const files = {
    "goal/goal.ts": 'import * as z from "zod/mini";\n// Never import("../cli/main") or read process.env here.\n',
    "agent/copilot/launch.ts": 'import { spawn } from "node:child_process";\nimport "../../goal/goal";\n',
    "cli/main.ts": 'import { launch } from "../agent/copilot/launch";\n',
  };
  expect(await check(files)).toEqual({ exitCode: 0, faults: [] });
});

test("each kind of wrong import is named, be it lazy, of a type alone, or spread over lines", async () => {
  const { exitCode, faults } = await check({
    "agent/copilot/launch.ts": "",
    "engine/engine.ts": 'const load = () => import("../runner/loop");\n',
    "goal/goal.ts": 'import { readFileSync } from "node:fs";\n',
    "policy/limits.ts": "const now = Date.now();\n",
    "runner/loop.ts": 'import {\n  launch,\n} from "../agent/copilot/launch";\n',
    "tui/a.ts": 'import type { B } from "./b";\n',
    "tui/b.ts": 'export type { A } from "./a";\n',
    "utils/misc.ts": "",
  });
  expect(exitCode).toBe(1);
  expect(faults).toEqual([
    expect.stringContaining("engine/engine.ts imports runner/loop.ts, but runner/ is built on engine/"),
    expect.stringContaining("goal/goal.ts uses node:fs"),
    expect.stringContaining("policy/limits.ts uses Date.now"),
    expect.stringContaining("runner/loop.ts imports agent/copilot/launch.ts, but may not know Copilot"),
    expect.stringContaining("utils/misc.ts is in no known folder"),
    "Import circle: tui/a.ts -> tui/b.ts -> tui/a.ts",
  ]);
});

test("only a descriptor may know an ecosystem, and only the registry may import it", async () => {
  const { faults } = await check({
    "ecosystems/registry.ts": 'import "./rust";\nconst ALL: readonly Ecosystem[] = [];\n',
    "ecosystems/rust/index.ts": 'import "./run";\nexport const rust: Ecosystem = { linters: ["cargo"] };\n',
    "ecosystems/rust/run.ts": "",
    "ecosystems/ruby.ts": "export const ruby: Ecosystem = {};\n",
    "checks/counts.ts": 'import "../ecosystems/rust/run";\n// A comment may speak of cargo.\n',
    "proof/kinds.ts": "const SPEC = /_spec\\.rb$/;\n",
    "workspace/copy.ts": 'const skipped = "node_modules";\n',
  });
  expect(faults).toEqual([
    expect.stringContaining("checks/counts.ts imports ecosystems/rust/run.ts"),
    "src/ecosystems/ruby.ts is missing from ecosystems/registry.ts.",
    expect.stringContaining("proof/kinds.ts knows \\.rb"),
    expect.stringContaining("workspace/copy.ts knows node_modules"),
  ]);
});
