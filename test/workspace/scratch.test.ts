import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ProjectFiles } from "../../src/proof/project-files";
import { hasRunner } from "../corpus/case";
import { COMMIT, env, workspace } from "../proof/workspace";

test("a copy is a repo of its own with today's files, whose links lead into the copy", async () => {
  const files = {
    ".gitignore": "node_modules\n.env\n",
    ".env": "x",
    a: "old",
    "lib/i.js": "",
    "node_modules/dep/i.js": "",
  };
  const { project, shell, home, root } = workspace(files);
  shell(
    `echo new > a; mkdir node_modules/@w; ln -s ../../lib node_modules/@w/near; ln -s ${root}/lib node_modules/far`,
  );
  const copy = (await project.placeCopy(join(home, "copy"))).root;
  expect(shell("git status --short; git log --format=%s; git remote; cat .env", copy)).toBe(" M a\nstart\nx");
  expect(["@w/near", "far"].map((name) => realpathSync(join(copy, "node_modules", name)))).toEqual([
    `${copy}/lib`,
    `${copy}/lib`,
  ]);
  expect(existsSync(join(copy, "node_modules/dep/i.js"))).toBe(true);
  shell("git commit -qam mine", copy);
  expect(shell("git log --format=%s")).toBe("start\n");
});

test("the copy of a monorepo subfolder has the hoisted packages, and a repo", async () => {
  const files = { ".gitignore": "node_modules\n", "app/a": "", "node_modules/dep/index.js": "console.log('dep')" };
  const { project, shell, home } = workspace(files, { root: "app" });
  const { root } = await project.placeCopy(join(home, "copy"));
  expect(shell(`node -e 'require("dep")'; git status --short; git ls-files`, root)).toBe("dep\na\n");
});

test.skipIf(!hasRunner("python"))("an editable install in the project's environment leads into the copy", async () => {
  const setUp = `${COMMIT}; python3 -m venv --without-pip .venv; echo $PWD/src > $(echo .venv/lib/*/site-packages)/calc.pth`;
  const { project, shell, home } = workspace({ "src/calc.py": "" }, { setUp });
  const copy = (await project.placeCopy(join(home, "copy"))).root;
  expect(shell(".venv/bin/python -c 'import calc; print(calc.__file__)'", copy)).toBe(`${copy}/src/calc.py\n`);
});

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

test("nothing that is written or removed in a copy reaches the real files", async () => {
  const files = { ".gitignore": "node_modules\nuploads\n.env\n", "node_modules/dep/i.js": "mine" };
  const { project, shell, home, root } = workspace(files);
  shell(`mkdir ../disk; echo mine > ../disk/a; ln -s ${home}/disk uploads; echo DIR=${root}/uploads > .env`);
  const copy = (await project.placeCopy(join(home, "copy"))).root;
  shell(". ./.env; rm $DIR/a; echo changed > node_modules/dep/i.js", copy);
  expect(shell("cat uploads/a node_modules/dep/i.js")).toBe("mine\nmine");
});
