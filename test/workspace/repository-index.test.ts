import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { copyRepositoryIndex } from "../../src/workspace/snapshots/repository-index";
import { Store } from "../../src/workspace/snapshots/store";
import { takeSnapshot } from "../../src/workspace/snapshots/take-snapshot";
import { createSandbox } from "../support/sandbox";

const NAMES = ["clean", "edited", "staged", "gone", "assumed", "skipped", "crlf.txt", "tracked.log", ".goals/x"];
const MESS = `printf 'a\\r\\n' > crlf.txt; ln -s clean link; git init -q sub; echo 1 > sub/file; git -C sub add .
  git -C sub -c user.name=a -c user.email=a@example.com commit -qm one; touch -d 2020-01-01 * .goals/x; git add -f . 2>&1
  git update-index --assume-unchanged assumed; git update-index --skip-worktree skipped
  for name in edited staged assumed skipped new intended; do echo changed > $name; done
  git add staged; git add -N intended; rm gone; chmod +x clean`;

test.each([
  ["a text attribute", "echo '*.txt text' > .gitattributes", ["assumed", "crlf.txt", "skipped", "sub"]],
  ["autocrlf", "git config core.autocrlf true", undefined],
  ["a split index", "git config core.splitIndex true", "fails"],
])(
  "with %s, a first snapshot from the repository's index equals one that reads every file",
  async (_, setUp, reread) => {
    const sandbox = createSandbox({
      ".gitignore": "*.log\n",
      ...Object.fromEntries(NAMES.map((name) => [name, name])),
    });
    expect(await sandbox.run("sh", ["-ec", `${setUp}; ${MESS}`])).toMatchObject({ exitCode: 0 });
    const storeIn = (name) => new Store({ root: sandbox.dir, dir: join(sandbox.root, name), env: sandbox.env });
    // Only a large repository lends its objects by itself.
    const borrowing = storeIn("borrowing");
    await borrowing.borrowsObjects();
    writeFileSync(join(borrowing.path, "objects/info/alternates"), sandbox.path(".git/objects"));

    const found = await borrowing
      .withIndex((index) => copyRepositoryIndex(borrowing, index, () => false))
      .catch(() => "fails");
    expect(Array.isArray(found) ? found.sort() : found).toEqual(reread);
    expect(await takeSnapshot(borrowing)).toBe(await takeSnapshot(storeIn("reading")));
  },
);
