import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { rawText } from "../../scripts/raw-text.js";
import { ProjectFiles } from "../../src/proof/project-files";
import { applyChanges } from "../../src/workspace/apply-changes";
import { decodeNames, diskPath, encodeNames } from "../../src/workspace/file-names";
import { readItem } from "../../src/workspace/items";
import { planEdits } from "../../src/workspace/plan-edits";
import { Store } from "../../src/workspace/snapshots/store";
import { listChanges, readBlobs } from "../../src/workspace/snapshots/trees";
import { recoverFolder, writeEdits } from "../../src/workspace/write-edits";
import { env as baseEnv, COMMIT, workspace } from "../proof/workspace";

const ODD_NAME = decodeNames(Buffer.from("caf\xe9", "latin1"));
const WRITES = ["writeFileSync", "unlinkSync", "rmdirSync", "mkdirSync", "symlinkSync", "chmodSync"] as const;

function setUpProject(files = {}, setUp = "true") {
  const made = workspace(files, { setUp });
  const env = { ...baseEnv, GOAL_SHELL_HOME: made.home };
  return { ...made, env, store: new Store({ root: made.root, dir: made.dir, env }) };
}

/** Runs a script in a worker's copy of the project. */
async function work({ home, project, shell, root, env }, script: string) {
  const copy = { root: (await project.placeCopy(join(home, "copy"))).root, dir: join(home, "worker"), env };
  const worker = new ProjectFiles(copy);
  const from = await worker.snapshot();
  shell(script, copy.root);
  const to = await worker.snapshot();
  return { from, to, source: new Store(copy), patch: await worker.patch(from, to, root) };
}

function listing(root: string, folder = "."): string[] {
  const names = fs.readdirSync(diskPath(root, folder), "buffer").map(decodeNames);
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    const file = diskPath(root, path);
    const stats = fs.lstatSync(file);
    const head = `${path} ${stats.mode.toString(8)}`;
    if (stats.isDirectory()) return [head, ...listing(root, path)];
    return `${head} ${stats.nlink} ${stats.isFile() ? fs.readFileSync(file) : fs.readlinkSync(file)}`;
  });
}

const folderOf = (item) =>
  fc.dictionary(fc.constantFrom("a", "b", ODD_NAME), item, { minKeys: 1, noNullPrototype: true });
const leaf = fc.oneof(
  fc.tuple(fc.constantFrom("", "one\n", "two\0"), fc.constantFrom(0o644, 0o600, 0o700, 0o444)),
  fc.constantFrom("a", "b", "..", "gone"),
);
const tree = folderOf(fc.oneof(leaf, folderOf(fc.oneof(leaf, folderOf(leaf)))));

function build(path: string, item): void {
  const file = diskPath(path);
  fs.rmSync(file, { recursive: true, force: true });
  if (typeof item === "string") fs.symlinkSync(item, file);
  else if (Array.isArray(item)) fs.writeFileSync(file, item[0], { mode: item[1] });
  else {
    fs.mkdirSync(file, 0o750);
    for (const [name, child] of Object.entries(item)) build(join(path, name), child);
  }
}

/** Fails write number `step`, and with `forGood` every later one too, as if the process had died. True if it got that far. */
function failAt(step: number, forGood: boolean, action: () => void): boolean {
  let count = 0;
  const spies = WRITES.map((name) => {
    const real: (...args) => void = fs[name];
    return vi.spyOn(fs, name).mockImplementation((...args) => {
      count += 1;
      if (count === step && name === "writeFileSync") real(args[0], args[1].subarray(0, 2), args[2]);
      if (count === step || (forGood && count > step)) throw new Error("injected");
      return real(...args);
    });
  });
  try {
    action();
    expect(count).toBeLessThan(step);
    return false;
  } catch (error) {
    expect(error.message).toMatch(forGood ? /injected/ : /injected.*your folder is as it was/);
    return true;
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

test("files, folders and links turn into each other wholly or not at all, whichever write fails", async () => {
  const { root, env, store, project } = setUpProject();
  const property = fc.asyncProperty(tree, tree, async (first, second) => {
    build(root, second);
    const to = await project.snapshot();
    build(root, first);
    const from = await project.snapshot();
    const original = listing(root);
    const changes = await listChanges(store, from, to);
    const blobs = await readBlobs(
      store,
      changes.map(({ after }) => after.blob),
    );
    const { edits, conflicts } = planEdits(root, changes, blobs);
    expect(conflicts).toEqual([]);
    const write = () => writeEdits(root, env, edits);
    for (let step = 1; failAt(step, false, write); step++) {
      expect(listing(root)).toEqual(original);
      failAt(step, true, write);
      failAt(1 + (step % 4), true, () => recoverFolder(root, env));
      recoverFolder(root, env);
      expect(listing(root)).toEqual(original);
    }
    expect(await project.snapshot()).toBe(to);
    expect(await project.applyPatch(await project.patch(to, from))).toEqual({ applied: true });
    expect(await project.snapshot()).toBe(from);
  });
  await fc.assert(property, { seed: 11, numRuns: 10, endOnFailure: true });
});

test("after a real kill the next snapshot undoes the change, but for a file that the person has edited since", async () => {
  const made = setUpProject({ a: "old a", b: "old b", c: "old c", gone: "old" }, "ln gone linked");
  const { home, root, env, project, write, read } = made;
  const { from, to, source } = await work(made, "echo new | tee a b c; rm gone");
  const original = listing(root);
  const contents = `
    import fs from "node:fs";
    import { Store } from "../../src/workspace/snapshots/store";
    import { applyChanges } from "../../src/workspace/apply-changes";
    const write = fs.writeFileSync;
    fs.writeFileSync = (file, ...rest) => {
      if (!String(file).endsWith("/c")) return write(file, ...rest);
      write(file, "ne");
      process.kill(process.pid, "SIGKILL");
    };
    const storeOf = (root, dir) => new Store({ root, dir, env: process.env });
    const [root, dir, from, to, ...source] = process.argv.slice(2);
    await applyChanges(storeOf(root, dir), from, to, storeOf(...source));`;
  const outfile = join(home, "killed.mjs");
  fs.symlinkSync(join(import.meta.dirname, "../../node_modules"), join(home, "node_modules"));
  const stdin = { contents, resolveDir: import.meta.dirname };
  await esbuild.build({
    plugins: [rawText],
    stdin,
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
  });
  const args = [outfile, root, made.dir, from, to, source.project.root, source.project.dir];
  const kill = () => expect(spawnSync(process.execPath, args, { env }).signal).toBe("SIGKILL");

  kill();
  expect([read("a"), read("c")]).toEqual(["new\n", "ne"]);
  expect(await project.snapshot()).toBe(from);
  expect(listing(root)).toEqual(original);

  kill();
  write({ b: "mine" });
  const { message } = await project.snapshot().catch((error) => error);
  const copies = /except in b, which you have edited since.* are in (\S+)\. /.exec(message)[1];
  expect([read("a"), read("b"), fs.readFileSync(join(copies, "b"), "utf8")]).toEqual(["old a", "mine", "old b"]);
  expect(await applyChanges(made.store, from, to, source)).toEqual({ applied: false, conflicts: ["b"] });
});

test.each([
  ["docs/.DS_Store", "docs/.DS_Store"],
  ["docs/mine.md", "docs"],
])("%s, in a folder that becomes a link, is a conflict and nothing changes", async (path, conflict) => {
  const made = setUpProject(
    { ".gitignore": ".DS_Store", "docs/a.md": "a", "price.js": "1\n" },
    `${COMMIT}; echo 2 >> price.js`,
  );
  const { patch } = await work(made, "echo 3 >> price.js; mv docs manual; ln -s manual docs");
  made.write({ [path]: "mine" });
  const original = listing(made.root);
  expect(await made.project.applyPatch(patch)).toEqual({ applied: false, conflicts: [conflict] });
  expect(listing(made.root)).toEqual(original);
});

test("work lands beside the person's edits, and keeps modes, hard links and names that are not UTF-8", async () => {
  const odd = `"$(printf 'caf\\351')"`;
  const setUp = `seq 20 > both; echo 1 | tee secret tool moved ${odd}; chmod 600 secret moved; chmod 700 tool; ln tool ../tool`;
  const made = setUpProject({}, setUp);
  const { patch } = await work(made, `echo 2 | tee -a both secret tool ${odd}; mv moved there`);
  made.shell("(echo mine; seq 20) > both");
  expect(await made.project.applyPatch(patch)).toEqual({ applied: true });
  expect(listing(made.root)).toEqual([
    expect.stringMatching(/^both .* mine\n1\n.*20\n2\n$/s),
    `${ODD_NAME} 100644 1 1\n2\n`,
    "secret 100600 1 1\n2\n",
    "there 100600 1 1\n",
    "tool 100700 2 1\n2\n",
  ]);
});

test("a read-only subfolder stops the change, and the folder is as it was", async () => {
  const { home, root, env, shell } = setUpProject({ a: "old", "z/b": "old" }, "chmod 444 a; chmod 555 z");
  const original = listing(root);
  const after = { kind: "file", content: Buffer.from("new"), mode: 0o444 } as const;
  const edits = ["a", "z/b", "z/c"].map((path) => ({ path, before: readItem(root, path), after }));
  // Permissions do not bind root.
  const user = process.geteuid();
  if (user === 0) shell(`chown -R 65534 ${home}`);
  process.seteuid(user || 65534);
  try {
    expect(() => writeEdits(root, env, edits)).toThrow(/EACCES.*z\/c.*your folder is as it was/);
  } finally {
    process.seteuid(user);
  }
  expect(listing(root)).toEqual(original);
  shell("chmod 755 z");
});

test("hard links that would get different contents are a conflict", async () => {
  const made = setUpProject({ a: "1" }, "ln a b");
  const { patch } = await work(made, "echo 2 > a; echo 3 > b");
  expect(await made.project.applyPatch(patch)).toEqual({ applied: false, conflicts: ["a", "b"] });
});

test("an edit to a file too large for snapshots lands, and can be taken back", async () => {
  const made = setUpProject({ large: Buffer.alloc(17 * 1024 * 1024) });
  const { from, to, patch } = await work(made, "echo more >> large");
  expect(await made.project.applyPatch(patch)).toEqual({ applied: true });
  expect(await made.project.snapshot()).toBe(to);
  expect(await applyChanges(made.store, to, from)).toEqual({ applied: true });
  expect(await made.project.snapshot()).toBe(from);
});

test("any bytes survive as a name", () => {
  const bytes = fc
    .oneof(fc.uint8Array(), fc.constantFrom("é/\u{10fe80}", "😀"))
    .map((value) => Buffer.from(value as string));
  fc.assert(
    fc.property(bytes, (name) => encodeNames(decodeNames(name)).equals(name)),
    { seed: 11 },
  );
});
