import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/copilot-cache";
import { createSandbox } from "../support/sandbox";

const RUNNERS = ["python3", "cargo", "make", "cc", "go"];
const TOOLS = ["actionlint", "bun", "cargo-nextest", "deno", "fish", "poetry", "tmux", "uv", "zsh"];
const FOR_THE_SANDBOX = ["bwrap", "iptables", "slirp4netns"];

/** Runs `.ci/run` on a machine whose programs only exit: with 0, unless `exits` gives a code, or null for none. */
async function runCi(exits: Record<string, number | null>) {
  const sandbox = createSandbox({}, { git: false });
  cpSync(join(REPOSITORY, ".ci"), sandbox.path(".ci"), { recursive: true });
  const bin = join(sandbox.root, "programs");
  mkdirSync(bin);
  for (const name of ["bash", "dirname", "id", "rm"]) {
    symlinkSync(execaSync("sh", ["-c", `command -v ${name}`]).stdout, join(bin, name));
  }
  for (const name of ["npm", "node", "micromamba", ...RUNNERS, ...TOOLS, ...FOR_THE_SANDBOX]) {
    if (exits[name] === null) continue;
    const script = `#!/bin/sh\necho "${name} $*" >> "${sandbox.path("calls")}"\nexit ${exits[name] ?? 0}\n`;
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  }
  const { exitCode } = await sandbox.run(sandbox.path(".ci/run"), [], { env: { PATH: bin, HOME: sandbox.root } });
  return { passed: exitCode === 0, tested: sandbox.read("calls").includes("npm test") };
}

test("CI runs the tests once everything is installed", async () => {
  expect(await runCi({})).toEqual({ passed: true, tested: true });
});

test.each([
  ["npm ci fails", { npm: 1 }],
  ["a runner cannot be installed", { cargo: null, micromamba: 1 }],
  ["an installed runner does not start", { python3: 1 }],
  ["a tool cannot be installed", { fish: null, micromamba: 1 }],
  ["a program of Copilot's sandbox cannot be installed", { bwrap: null }],
  ["nothing can install a missing tool", { fish: null, micromamba: null }],
])("CI fails before the tests when %s", async (_, exits) => {
  expect(await runCi(exits)).toEqual({ passed: false, tested: false });
});
