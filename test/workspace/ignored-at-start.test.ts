import { expect, test } from "vitest";
import { COMMIT, workspace } from "../proof/workspace";

const FILES = {
  ".gitignore": ".env\n*.pem\nuploads/\n/app/local.json\n",
  ".env": "SECRET-1",
  "keys/deploy.pem": "SECRET-2",
  "uploads/a/photo": "SECRET-3",
  "app/local.json": "SECRET-4",
  "app/main.js": "1",
};

/** Every object in the goal's store, as text. */
const stored = ({ shell, dir }) => shell(`git --git-dir=${dir}/snapshots cat-file --batch-all-objects --batch`);

test.each([
  ["overwritten", "echo dist > .gitignore", ["modified .gitignore"]],
  ["deleted, and all is committed", "rm .gitignore; git add -A; git commit -qm all", ["deleted .gitignore"]],
  ["negated further down", "echo '!*' > keys/.gitignore", ["added keys/.gitignore"]],
  ["gone, and the files are rewritten", ": > .gitignore; sed -i s/$/x/ .env uploads/a/photo", ["modified .gitignore"]],
  [
    "escaped by a move",
    "mv app web; mv .env env.bak; mv uploads pictures",
    ["deleted app/main.js", "added web/main.js"],
  ],
])("files that were ignored at the start are in no snapshot when their rule is %s", async (_, script, changes) => {
  const space = workspace(FILES);
  const { project, shell, dir } = space;
  const start = await project.snapshot();
  expect(await space.changesBy(script)).toEqual(changes);
  const end = await project.snapshot();
  shell(`echo torn > ${dir}/snapshots/index`);
  expect(await project.snapshot()).toBe(end);
  expect(await project.applyChanges(end, start)).toEqual({ applied: true });
  expect(stored(space)).not.toContain("SECRET");
  expect(shell("grep -rho --exclude-dir=.git SECRET-. . | sort")).toBe("SECRET-1\nSECRET-2\nSECRET-3\nSECRET-4\n");
});

test("new files count once no rule ignores them, also beside the person's", async () => {
  const { changesBy } = workspace(FILES);
  const script = "echo .env > .gitignore; echo | tee keys/README keys/test.pem uploads/a/index.js";
  expect(await changesBy(script)).toEqual([
    "modified .gitignore",
    "added keys/README",
    "added keys/test.pem",
    "added uploads/a/index.js",
  ]);
});

test("a large folder, a nested repo's rules and a folder without git are covered too", async () => {
  const inner = `mkdir lib; (cd lib; echo key | tee .gitignore key; ${COMMIT})`;
  const { changesBy } = workspace(FILES, { setUp: `(cd uploads; seq 1100 | xargs touch); ${inner}` });
  expect(await changesBy("rm .gitignore lib/.gitignore; mv uploads big; git -C lib add -A")).toEqual([
    "deleted .gitignore",
    "deleted lib/.gitignore",
  ]);
});

test("files can be kept out that no rule here ignores", async () => {
  const space = workspace({ a: "1" }, { setUp: `${COMMIT}; mkdir data; echo SECRET | tee .env data/b` });
  await space.project.excludeForGood([".env", "data"]);
  expect(await space.changesBy("echo more | tee -a .env data/b a")).toEqual(["modified a"]);
  expect(stored(space)).not.toContain("SECRET");
});
