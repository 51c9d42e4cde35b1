import { spawnSync } from "node:child_process";
import fs, { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Cloner } from "../../../src/workspace/copies/clone";
import { Copier } from "../../../src/workspace/copies/copier";
import { Copy } from "../../../src/workspace/copies/copy";
import { removeCopy, withSpareCopies } from "../../../src/workspace/copies/pool";
import { COMMIT } from "../../proof/workspace";
import { projectWith } from "./project";

const PACKAGES = { ".gitignore": "node_modules\ndist\nuploads\n.env\n", a: "old", "node_modules/dep/i.js": "dep" };
const text = (path: string, content: string | null) => ({
  path,
  mode: "100644",
  content: content && Buffer.from(content),
});
const inodeIn = async ({ root }) => statSync(join(root, "node_modules/dep/i.js")).ino;

test("a copy is a repo of its own with today's files, whose links lead into the copy", async () => {
  const { sh, root, inCopy, fingerprint } = projectWith({ ...PACKAGES, ".env": "x", "lib/i.js": "" });
  sh(`echo new > a; mkdir node_modules/@w; ln -s ../../lib node_modules/@w/near; ln -s ${root}/lib node_modules/far
    git tag v1; git remote add origin ../elsewhere`);
  const expectUntouched = fingerprint();
  expect(await inCopy("git status --short; git log --format=%s; git describe --tags; git remote; cat .env")).toBe(
    " M a\nstart\nv1\nx",
  );
  await inCopy(`test node_modules/@w/near -ef lib; test node_modules/far -ef lib
    echo changed | tee node_modules/dep/i.js node_modules/far/i.js; git commit -qam mine; git gc -q --prune=now`);
  expectUntouched();
});

test("the copy of a subfolder has the repo around it, with its hoisted packages", async () => {
  const files = { ...PACKAGES, "app/b": "", "node_modules/dep/index.js": "console.log('dep')" };
  const { inCopy, fingerprint } = projectWith(files, { root: "app" });
  const expectUntouched = fingerprint();
  expect(await inCopy(`node -e 'require("dep")'; git status --short; cat ../a; rm -r ../a ../node_modules/dep`)).toBe(
    "dep\nold",
  );
  expectUntouched();
});

test("a copy holds any snapshot or commit, whatever the working files are", async () => {
  const { sh, today, inCopy } = projectWith({ ...PACKAGES, "dir/file": "" });
  const first = await today();
  sh("echo second > a; git commit -qam second; rm -r dir; echo third | tee a dir new");
  await today();
  const look = "cat a node_modules/dep/i.js; ls; git status --short";
  expect(await inCopy(look, first)).toBe("olddepa\ndir\nnode_modules\n M a\n");
  expect(await inCopy(look, { commit: "HEAD" })).toBe("second\ndepa\ndir\nnode_modules\n");
  const mix = [text("dir/inner", "mixed"), text("a", null)];
  expect(await inCopy("cat dir/inner; ls", { ...(await today()), mix })).toBe("mixeddir\nnew\nnode_modules\n");
});

test("a copy is used again, and the next run sees nothing of the last", async () => {
  const { store, today, shIn, sh, home, fingerprint } = projectWith({
    ...PACKAGES,
    "node_modules/b/c/d": "",
    "dist/x": "1",
  });
  const [files, expectUntouched] = [await today(), fingerprint()];
  const listing = "find . -path ./.git -prune -o -print | sort; cat a dist/x node_modules/b/c/d";
  const look = async (copy) => shIn(copy, listing);
  await withSpareCopies(async () => {
    const copier = new Copier(store.project);
    const [clean, inode] = [await copier.lend(files, look), await copier.lend(files, inodeIn)];
    await copier.lend({ ...files, mix: [text("a", "mix"), text("added/file", "new")] }, async (copy) =>
      shIn(
        copy,
        `cp -p dist/x ../x; printf 2 > dist/x; touch -r ../x dist/x; mkdir -p node_modules/new/inner; chmod 500 node_modules/new
        rm -r node_modules/b; ln -s ${home}/home node_modules/b; git commit -qam mine`,
      ),
    );
    expect(await copier.lend(files, look)).toBe(clean);
    expect(await copier.lend(files, async (copy) => shIn(copy, "git log --format=%s"))).toBe("start\n");
    expect(await copier.lend(files, inodeIn)).toBe(inode);
    expectUntouched();

    sh("echo installed > node_modules/b/c/d; rm -r node_modules/dep");
    expect(await new Copier(store.project).lend(files, look)).toBe(sh(listing));
  });
});

test("copies that are lent at once are apart, private, and gone afterwards", async () => {
  const { store, today, state } = projectWith(PACKAGES);
  const [files, copier] = [await today(), new Copier(store.project)];
  await withSpareCopies(async () => {
    const roots = await copier.lend(files, (one) => copier.lend(files, async (other) => [one.folder, other.folder]));
    expect(new Set(roots).size).toBe(2);
    expect(roots.map((folder) => statSync(folder).mode & 0o777)).toEqual([0o700, 0o700]);
  });
  expect(readdirSync(join(state, "copies"))).toEqual([]);
});

test("what a killed process left is removed by the next", async () => {
  const { state, inCopy, sh } = projectWith(PACKAGES);
  const { pid } = spawnSync("true");
  sh(
    `mkdir -p "$GOAL_SHELL_HOME/copies"; cd "$GOAL_SHELL_HOME/copies"; mkdir 1 2 2.lock; touch 1/.env 2/.env 2.lock/${pid}-0-1`,
  );
  await inCopy("test ! -e ../.env");
  expect(readdirSync(join(state, "copies"))).toEqual([]);
});

test("a prepared copy is the one that is lent, and a lasting copy goes on to the next item", async () => {
  const { store, today, sh, shIn, state, root } = projectWith({ ...PACKAGES, ".env": "" });
  sh(`cd node_modules; touch $(seq 600); echo DIR=${root}/uploads > ../.env`);
  await withSpareCopies(async () => {
    await new Copier(store.project).prepare(today);
    const inode = await inodeIn({ root: join(state, "copies/1/project") });
    expect(await new Copier(store.project).lend(await today(), inodeIn)).toBe(inode);
    for (const name of ["first", "second"]) {
      const copy = await new Copier(store.project).place(join(state, name), { commit: "HEAD" });
      expect(await inodeIn(copy)).toBe(inode);
      expect(shIn(copy, '. ./.env; echo "$DIR"; git status --short; touch left')).toBe(`${copy.root}/uploads\n`);
      await removeCopy(copy.folder);
      expect(existsSync(copy.folder)).toBe(false);
    }
  });
});

test("what the person installs between two items reaches the second", async () => {
  const { sh, inCopy } = projectWith(PACKAGES);
  await withSpareCopies(async () => {
    expect(await inCopy("cat node_modules/dep/*", { commit: "HEAD" })).toBe("dep");
    sh("rm node_modules/dep/i.js; printf two | tee node_modules/dep/i.js node_modules/dep/j.js");
    expect(await inCopy("cat node_modules/dep/*", { commit: "HEAD" })).toBe("twotwo");
  });
});

test("a package's program can be run in the copy", async () => {
  const { sh, inCopy } = projectWith({ ...PACKAGES, "node_modules/dep/run": "#!/bin/sh\necho ran" });
  sh("chmod +x node_modules/dep/run");
  expect(await inCopy("node_modules/dep/run")).toBe("ran\n");
});

test("a file that differs from the person's is newer than their build, and the others keep their time", async () => {
  const { sh, today, inCopy } = projectWith({ ...PACKAGES, b: "", "dist/x": "" });
  const old = await today();
  sh("echo new > a; touch -t 202001010000 a b; touch -t 202101010000 dist/x");
  await today();
  expect(await inCopy("find a b -newer dist/x", old)).toBe("a\n");
});

test("a copy keeps what Cargo built in it, and other output is put back", async () => {
  const { inCopy } = projectWith({ ...PACKAGES, "Cargo.toml": "" });
  await withSpareCopies(async () => {
    await inCopy("mkdir target dist; touch target/built dist/built");
    expect(await inCopy("ls */built")).toBe("target/built\n");
  });
});

test("the folders beside the project that Go and Cargo are told to use are copied, and no target folder is shared", async () => {
  const { inCopy, env, home, fingerprint } = projectWith({
    "go.mod": "module app\nreplace example.com/lib => ../lib\n",
    "crate/Cargo.toml": '[dependencies]\nshared = { path = "../../shared" }\n',
    ...{ "../lib/go.mod": "", "../shared/Cargo.toml": "", "../shared/target/built": "", "../other/file": "" },
  });
  env.CARGO_TARGET_DIR = join(home, "shared/target");
  const expectUntouched = fingerprint();
  expect(await inCopy('ls -d ../*/; rm ../lib/go.mod; ls ../shared; mkdir "$CARGO_TARGET_DIR"; ls crate')).toBe(
    "../lib/\n../project/\n../shared/\nCargo.toml\nCargo.toml\ntarget\n",
  );
  expectUntouched();
});

test("what is too large is left out and named, and small files beside it are there", async () => {
  const { sh, store, today, shIn } = projectWith({ ...PACKAGES, ".env": "small" });
  sh("mkdir uploads; dd if=/dev/null of=uploads/film bs=1048576 seek=513");
  await new Copier(store.project).lend(await today(), async (copy) => {
    expect(copy.leftOut).toEqual(["uploads"]);
    expect(shIn(copy, "ls uploads; cat .env")).toBe("small");
  });
});

test("with too little disk nothing is copied, and the message says how much is needed", async () => {
  const { sh, inCopy, state } = projectWith(PACKAGES);
  sh("dd if=/dev/null of=node_modules/large bs=1048576 seek=100");
  const spies = [
    vi.spyOn(fs, "statfsSync").mockReturnValue({ bavail: 120, bsize: 1024 ** 2, blocks: 999 } as never),
    vi.spyOn(Cloner.prototype, "tryClone").mockReturnValue(false),
  ];
  onTestFinished(() => void spies.map((spy) => spy.mockRestore()));
  await expect(inCopy("true")).rejects.toThrow(/needs 164 MB in .*only 120 MB are free.*GOAL_SHELL_HOME/);
  expect(readdirSync(join(state, "copies"))).toEqual([]);
});

test("a copy needs no link that Windows refuses without Developer Mode", async () => {
  const setUp = `ln -s a tracked; ln -s dep/i.js node_modules/file; ln -s ../lib node_modules/folder; ${COMMIT}`;
  const { inCopy } = projectWith({ ...PACKAGES, "lib/i.js": "lib" }, { setUp });
  const { symlinkSync } = fs;
  const spy = vi.spyOn(fs, "symlinkSync").mockImplementation((target, path, type) => {
    if (type !== "junction") throw Object.assign(new Error("EPERM: operation not permitted"), { code: "EPERM" });
    symlinkSync(target, path);
  });
  onTestFinished(() => spy.mockRestore());
  for (const files of [undefined, { commit: "HEAD" }])
    expect(await inCopy("cat tracked node_modules/file node_modules/folder/i.js", files)).toBe("olddeplib");
});

test("a copy has the repo's own settings, and the key of its filter, but no credentials", async () => {
  const filter = `'tr $(cat "$(git rev-parse --git-common-dir)/crypt/key")'`;
  const setUp = `git init -q; mkdir .git/crypt; echo 'a-z n-za-m' > .git/crypt/key; echo 'a filter=rot' > .git/info/attributes
    git config filter.rot.clean ${filter}; git config filter.rot.smudge ${filter}; git config core.autocrlf true
    git config alias.odd '!echo "a\\b" #'; git config http.extraHeader 'Authorization: secret'; ${COMMIT}`;
  const { inCopy } = projectWith({ ...PACKAGES, b: "1\n" }, { setUp });
  const script = "cat a b; git status --short; git show HEAD:a; rm a; git checkout -q a; cat a; git config alias.odd";
  expect(await inCopy(`${script}; ! grep -r secret .git/config`, { commit: "HEAD" })).toBe(
    'old1\r\nbyqold!echo "a\\b" #\n',
  );
});

test("git in a lasting copy adds no file that only an uncommitted rule ignores, and restores no link that leads out", async () => {
  const setUp = `mkdir ../disk; echo mine > ../disk/a; ln -s $(dirname $PWD)/disk data; ${COMMIT}`;
  const { sh, store, state, shIn, fingerprint } = projectWith({ ".gitignore": "" }, { setUp });
  sh("printf '*.key\\n' > .gitignore; mkdir keys; touch 'keys/my [1].key'");
  const expectUntouched = fingerprint();
  const copy = await new Copier(store.project).place(join(state, "item"), { commit: "HEAD" });
  const script =
    "git reset -q --hard; git checkout -q . || true; cat data/a; rm data/a; touch keys/new; git add -A; git status --short";
  expect(shIn(copy, script)).toBe("mine\nA  keys/new\n");
  expect(new Copy(copy.folder, copy.place).ignored).toEqual(["keys"]);
  expectUntouched();
});

test("packages that earlier items installed add up, and their other ignored files stay behind", async () => {
  const { store, state, shIn, root } = projectWith({ ...PACKAGES, "node_modules/dep/gone.js": "" });
  const place = (name: string, packagesFrom: Copy[] = []) =>
    new Copier(store.project, { packagesFrom }).place(join(state, name), { commit: "HEAD" });
  const [one, two] = [await place("one"), await place("two")];
  shIn(one, "rm node_modules/dep/gone.js; mkdir dist node_modules/.bin; touch dist/x; pwd > node_modules/.bin/one");
  shIn(two, 'ln -s "$PWD/a" node_modules/two');
  const three = await place("three", [one, two]);
  expect(shIn(three, "ls . node_modules/dep; cat node_modules/.bin/one")).toBe(
    `.:\na\nnode_modules\n\nnode_modules/dep:\ni.js\n${three.root}\n`,
  );
  expect(realpathSync(join(three.root, "node_modules/two"))).toBe(join(three.root, "a"));
  expect(readdirSync(join(root, "node_modules"))).toEqual(["dep"]);
});

test("a package that is linked from a shared store finds its dependencies there, in the copy", async () => {
  const { sh, inCopy, fingerprint } = projectWith(PACKAGES);
  sh(`store=$HOME/store/lib@1/node_modules; mkdir -p $store/lib $store/inner; ln -s $store/lib node_modules/lib
    echo 'require("inner")' > $store/lib/index.js; echo 'require("fs").rmSync(__filename)' > $store/inner/index.js`);
  const expectUntouched = fingerprint();
  await inCopy(`node -e 'require("lib")'`);
  expectUntouched();
});
