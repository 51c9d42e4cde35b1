import { execFileSync } from "node:child_process";
import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLAIM } from "../cli/harness";
import { ANSWER_PROJECT, GOAL } from "../support/goals";
import { createSandbox } from "../support/sandbox";

const SHIM = join(import.meta.dirname, "../support/caseless-disk.c");

test.skipIf(process.platform !== "linux")(
  "on a disk that ignores case, a change of case alone is a rename: in a copy, a commit, a restore and its undoing",
  async () => {
    const sandbox = createSandbox({ ...ANSWER_PROJECT, "Notes.md": "one\n", "Lib/a.txt": "a\n", "Edited.md": "old\n" });
    sandbox.env.LD_PRELOAD = join(sandbox.root, "caseless.so");
    execFileSync("cc", ["-shared", "-fPIC", "-o", sandbox.env.LD_PRELOAD, SHIM, "-ldl"]);
    sandbox.git("config", "core.ignoreCase", "true");
    const sees = await sandbox.run(process.execPath, ["-p", "fs.lstatSync('NOTES.MD').size"]);
    expect([sees.stdout, sandbox.git("hash-object", "lib/A.txt").length]).toEqual(["4", 40]);
    const goalctl = async (...args) => {
      const { stdout, stderr } = await sandbox.goalctl([...args, "--json"]);
      const reply = JSON.parse(stdout || "{}");
      expect(reply, `${stdout}${stderr}`).toMatchObject({ ok: true });
      return reply;
    };
    const names = () => readdirSync(sandbox.dir).filter((name) => /^(notes|lib|edited)/i.test(name));

    await goalctl("open", ...GOAL, "--inspector", "never");
    for (const name of names()) renameSync(sandbox.path(name), sandbox.path(name.toLowerCase()));
    sandbox.write("edited.md", "new\n");
    sandbox.write("answer.txt", "42\n");
    const { goal } = await goalctl("finish", ...CLAIM);
    expect(goal.basis).toBe("proved");
    expect(JSON.stringify(goal.audit)).not.toContain("could not");

    await goalctl("commit");
    expect(sandbox.git("ls-tree", "-r", "--name-only", "HEAD")).toBe(
      "answer.txt\ncheck.sh\nedited.md\nlib/a.txt\nnotes.md",
    );
    expect(sandbox.git("status", "--porcelain")).toBe("");
    await goalctl("restore", "--pass", "0");
    expect([names(), sandbox.read("Edited.md"), sandbox.read("Lib/a.txt")]).toEqual([
      ["Edited.md", "Lib", "Notes.md"],
      "old\n",
      "a\n",
    ]);
    await goalctl("restore", "--undo");
    expect([names(), sandbox.read("edited.md")]).toEqual([["edited.md", "lib", "notes.md"], "new\n"]);
  },
);
