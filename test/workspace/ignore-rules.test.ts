import { expect, test } from "vitest";
import { COMMIT, workspace } from "../proof/workspace";

const RULES = [
  "\ufeffafter-mark",
  ...["**/android/key.properties", "**/apps/*/deep", "apps/**/android/deeper", "**/android/**/far"],
  ...["/apps/android/spaced  ", "secrets/  ", "apps/{android,ios}/braces", "apps/[!b]ndroid/range"],
  ...["/apps/android/*.pem", "!**/android/public.pem"],
];
const FILES =
  "after-mark key.properties deep deeper x/far spaced x/secrets/a braces range own.pem public.pem local plain";

test("a goal in a subfolder ignores just what git ignores there", async () => {
  const files = { ".gitignore": RULES.join("\r\n"), "apps/android/kept": "", "my-rules": "local\n" };
  const setUp = `${COMMIT}; git config core.excludesFile my-rules`;
  const { changesBy, shell } = workspace(files, { root: "apps/android", setUp });
  const seen = await changesBy(`mkdir -p x/secrets; touch ${FILES}`);
  expect(seen).toEqual(shell("git ls-files --others --exclude-standard").trim().replace(/^/gm, "added ").split("\n"));
  expect(seen).toEqual(["added braces", "added plain", "added public.pem"]);
});

test("a new file leaves the work once a rule ignores it, and one that was there before stays", async () => {
  const { project, shell } = workspace({ "tracked.env": "1" }, { setUp: `${COMMIT}; echo 1 > mine.env` });
  const start = await project.snapshot();
  shell("echo key > new.env; touch added.env; git add added.env");
  await project.snapshot();
  shell("echo '*.env' > .gitignore");
  const changes = await project.changes(start, await project.snapshot());
  expect(changes.map(({ change, path }) => `${change} ${path}`)).toEqual(["added .gitignore", "added added.env"]);
});
