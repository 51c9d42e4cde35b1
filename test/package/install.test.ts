import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/copilot-cache";
import { ANSWER_CHECK, ANSWER_PROJECT, finish, fixAnswer, TWICE, TWICE_CHECK } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { inOrder, say } from "../support/script";
import { VirtualTerminal } from "../support/virtual-terminal";

/** A copy of today's files, so that building the package does not replace the `dist/` that other tests are running. */
async function copyOfCheckout(sandbox) {
  const copy = join(sandbox.root, "checkout");
  const { stdout } = await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: REPOSITORY,
  });
  for (const file of stdout.split("\0").filter((name) => name !== "" && existsSync(join(REPOSITORY, name)))) {
    cpSync(join(REPOSITORY, file), join(copy, file));
  }
  return copy;
}

/** The machine's own npm settings, on a PATH where every compiler fails. */
function withoutCompiler(sandbox) {
  const broken = join(sandbox.root, "no-compiler");
  mkdirSync(broken);
  for (const name of ["cc", "c++", "gcc", "g++", "clang", "make"])
    writeFileSync(join(broken, name), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  return { PATH: `${broken}${delimiter}${process.env.PATH}` };
}

const SOURCES = {
  "npm pack, with --ignore-scripts": async (sandbox, checkout) => {
    symlinkSync(join(REPOSITORY, "node_modules"), join(checkout, "node_modules"));
    await execa("npm", ["pack", "--pack-destination", sandbox.root], { cwd: checkout });
    return [
      "--ignore-scripts",
      join(
        sandbox.root,
        readdirSync(sandbox.root).find((name) => name.endsWith(".tgz")),
      ),
    ];
  },
  "a git URL": async (sandbox, checkout) => {
    // The packages that only tests use would take a minute to install again.
    const manifest = JSON.parse(sandbox.read(join(checkout, "package.json")));
    const forBuild = Object.entries(manifest.devDependencies).filter(([name]) => /^esbuild$|tree-sitter/.test(name));
    const devDependencies = Object.fromEntries(forBuild);
    sandbox.write(join(checkout, "package.json"), JSON.stringify({ ...manifest, devDependencies }));
    await sandbox.run("sh", ["-c", "git init -q && git add -A && git commit -qm Release"], { cwd: checkout });
    return [`git+file://${checkout}`];
  },
};

test.each(Object.keys(SOURCES))(
  "installed from %s with no compiler, it runs the demo, a goal and `goalctl prove`",
  { timeout: 400_000 },
  async (source) => {
    const sandbox = createSandbox(ANSWER_PROJECT);
    const prefix = join(sandbox.root, "my tööls");
    const what = await SOURCES[source](sandbox, await copyOfCheckout(sandbox));
    const flags = ["--global", "--install-links", "--prefix", prefix, "--prefer-offline", "--no-audit", "--no-fund"];
    await execa("npm", ["install", ...flags, ...what], { cwd: sandbox.root, env: withoutCompiler(sandbox) });

    const demo = await sandbox.run(join(prefix, "bin/goal-shell"), ["--demo"]);
    expect(demo.stdout, demo.stderr).toMatch(/^Proved: `npm test` went from failing to passing/);

    await sandbox.startModel(inOrder([fixAnswer, finish(), say("Done.")]));
    const args = ["--goal", "Make the answer 42", ...ANSWER_CHECK, "--allow-all-tools"];
    const terminal = new VirtualTerminal(join(prefix, "bin/goal-shell"), args, {
      cwd: sandbox.dir,
      env: sandbox.env,
      cols: 140,
      rows: 40,
    });
    await terminal.until("Proved");
    expect(sandbox.read("answer.txt")).toBe("42\n");

    // Only the packed grammars can gut the new function.
    for (const [path, text] of Object.entries(TWICE)) sandbox.write(path, text);
    const proof = await sandbox.run(join(prefix, "bin/goalctl"), ["prove", "--base", "HEAD", ...TWICE_CHECK]);
    expect(proof.stdout, proof.stderr).toMatch(/^## Tested[\s\S]*exports\.twice/);
    expect(proof.exitCode).toBe(0);
  },
);
