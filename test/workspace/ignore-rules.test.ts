import { expect, test } from "vitest";
import { BRANCH, itemFor, runPlayed } from "../backlog/played-items";
import { COMMIT, workspace } from "../proof/workspace";
import { createSandbox } from "../support/sandbox";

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

test.for([
  [true, ["added .gitignore", "added MAIN.js", "deleted main.js"]],
  [false, ["added .gitignore", "added Keys/a", "added MAIN.js", "added b.PEM", "added c.LOG", "deleted main.js"]],
])("rules match in any letter case if core.ignorecase is set (%s)", async ([ignoresCase, expected]) => {
  const files = { ".gitignore": "*.pem\n/APP/keys/\n/app/Keys/b\n", "app/main.js": "" };
  const setUp = `${COMMIT}; git config core.ignorecase ${ignoresCase}`;
  const { project, shell } = workspace(files, { root: "app", setUp });
  const start = await project.snapshot();
  shell("mkdir Keys; touch Keys/a b.PEM c.LOG; mv main.js MAIN.js");
  await project.snapshot();
  shell("echo '*.log' > .gitignore");
  const changes = await project.changes(start, await project.snapshot());
  expect(changes.map(({ change, path }) => `${change} ${path}`)).toEqual(expected);
});

test("an item commits no file that git ignores under another letter case", async () => {
  const sandbox = createSandbox({ ".gitignore": "*.pem\n" });
  sandbox.git("config", "core.ignorecase", "true");
  sandbox.write("mine.PEM", "mine\n");
  await runPlayed(sandbox, itemFor("a"), { play: ({ sh }) => sh("touch a; echo new | tee new.PEM > mine.PEM") });
  expect(sandbox.git("ls-tree", "--name-only", BRANCH)).toBe(".gitignore\na");
});

test("a private file that was deleted comes back private", async () => {
  const { project, shell } = workspace({ plain: "" }, { setUp: `${COMMIT}; echo a > mine; chmod 600 mine` });
  const start = await project.snapshot();
  const modes = "ls -l mine plain | cut -c1-10";
  const before = shell(modes);
  shell("rm mine plain");
  await project.applyChanges(await project.snapshot(), start);
  expect(shell(modes)).toBe(before);
});
