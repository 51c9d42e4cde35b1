// What each commit should be judged as, found with git and the check's exit code alone.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";

export interface Project {
  /** A clone with its packages installed. The benchmark checks out its commits, so it must hold no work. */
  folder: string;
  /** The last `count` first-parent commits up to this one are judged. */
  head: string;
  count: number;
  check: string;
  /** A pattern for the paths of test files. */
  tests: string;
}

/**
 * - `red`: the check fails on the commit itself.
 * - `no-red-test`: its tests pass on the old code.
 * - `changes-expectation`: they fail on the old code, and the old tests fail on the new code.
 * - `failing-first`: they fail on the old code, and the old tests still pass.
 */
export type Truth = "red" | "no-red-test" | "changes-expectation" | "failing-first";

const INLINE_TESTS = /^#\[cfg\(test\)\]/m;

export async function git({ folder }: Project, ...args: string[]) {
  return (await execa("git", args, { cwd: folder, stripFinalNewline: false })).stdout;
}

export async function checkOut(project: Project, commit: string) {
  await git(project, "checkout", "--quiet", "--force", "--detach", commit);
}

export async function findTruth(project: Project, commit: string): Promise<Truth> {
  const parent = `${commit}^`;
  const changes = (await git(project, "diff", "--name-status", "--no-renames", "-z", parent, commit)).split("\0");
  const paths = changes.filter((_, at) => at % 2 === 1);
  const passes = async (code: string, tests: string) => {
    await checkOut(project, code);
    let differs = false;
    for (const path of code === tests ? [] : paths) differs = (await takeTests(project, path, tests)) || differs;
    // With the same tests on both sides, nothing is to be learnt.
    if (code !== tests && !differs) return true;
    const options = { cwd: project.folder, shell: true, reject: false, stdio: "ignore", env: { CI: "1" } } as const;
    return !(await execa(project.check, options)).failed;
  };
  if (!(await passes(commit, commit))) return "red";
  if (await passes(parent, commit)) return "no-red-test";
  return (await passes(commit, parent)) ? "failing-first" : "changes-expectation";
}

/** Gives a file the tests that it has in another commit, and says whether that changed it. */
async function takeTests(project: Project, path: string, from: string) {
  if (new RegExp(project.tests).test(path)) {
    await git(project, "restore", `--source=${from}`, "--staged", "--worktree", "--", `:(literal)${path}`);
    return true;
  }
  const file = join(project.folder, path);
  if (!path.endsWith(".rs") || !existsSync(file)) return false;
  const [here, there] = [readFileSync(file, "utf8"), await git(project, "show", `${from}:${path}`).catch(() => "")];
  const testsStart = (text: string) => INLINE_TESTS.exec(text)?.index ?? text.length;
  const mixed = here.slice(0, testsStart(here)) + there.slice(testsStart(there));
  writeFileSync(file, mixed);
  return mixed !== here;
}
