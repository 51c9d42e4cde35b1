import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ProjectFiles } from "../../src/proof/project-files";
import { COMMIT, env, workspace } from "../proof/workspace";

async function workerPatch(script: string) {
  const project = workspace(
    { a: "1\r\n", b: "1\n", gone: "1", "nested/n": "1" },
    { setUp: `(cd nested; ${COMMIT}); git init -q` },
  );
  const { root } = await project.project.placeCopy(join(project.home, "copy"));
  const worker = new ProjectFiles({ root, dir: join(project.home, "worker"), env });
  const from = await worker.snapshot();
  project.shell(script, root);
  const to = await worker.snapshot();
  return { ...project, to, patch: await worker.patch(from, to) };
}

test("a patch carries text, binary files, modes and deletions exactly, and stages nothing", async () => {
  const { project, patch, to, shell } = await workerPatch(
    "printf '2 \\r\\n' | tee a nested/n; chmod +x b; rm gone; printf '\\0\\377' > 'é bin'",
  );
  expect(await project.applyPatch(patch)).toEqual({ applied: true });
  expect(await project.snapshot()).toBe(to);
  expect(shell("git ls-files")).toBe("");
});

test("a patch that conflicts anywhere changes nothing, and names each conflict", async () => {
  const { project, patch, shell, root } = await workerPatch("echo 2 | tee a b new");
  shell("echo mine | tee b new");
  expect(await project.applyPatch(patch)).toEqual({ applied: false, conflicts: ["b", "new"] });
  expect(readFileSync(join(root, "a"), "utf8")).toBe("1\r\n");
});
