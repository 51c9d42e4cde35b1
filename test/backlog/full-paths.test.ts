import { expect, test } from "vitest";
import { renderReport } from "../../src/backlog/report";
import { findConfiner } from "../../src/process/confinement/find-confiner";
import { withoutConfinement, withoutNamespaces } from "../process/confiners";
import { BACKLOG_BRANCHES, fingerprint } from "../support/fingerprint";
import { finish } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, inOrder, say } from "../support/script";
import { BRANCH, itemFor, runPlayed } from "./played-items";

const hasNamespaces = (await findConfiner(process.env))?.name === "Linux namespaces";
const isLinux = process.platform === "linux";

/** `clean.sh` empties the uploads, which it names by `path`. */
function projectWith(path = (dir: string) => dir, files = (_dir: string) => ({})) {
  const sandbox = createSandbox({ ".gitignore": "uploads\n", "uploads/photo": "mine" });
  const tracked = { "clean.sh": `rm -f ${path(sandbox.dir)}/uploads/photo; true\n`, ...files(sandbox.dir) };
  for (const [name, text] of Object.entries(tracked)) sandbox.write(name, text);
  sandbox.git("add", ".");
  sandbox.git("commit", "-m", "Add scripts");
  return { sandbox, expectUntouched: fingerprint(sandbox.dir, BACKLOG_BRANCHES) };
}

const options = { inspector: "never", guard: ["sh clean.sh"] };

test.runIf(hasNamespaces)("a full path leads an item's agent, checks and landing to the copy", async () => {
  const { sandbox, expectUntouched } = projectWith(undefined, (dir) => ({
    "make.sh": `sh clean.sh; git log --format=%s > ${dir}/a\n`,
    "check.sh": `sh clean.sh; grep Start ${dir}/a\n`,
    "night.md": "- [ ] a\n  - check: `sh check.sh`\n",
  }));
  await sandbox.startModel(inOrder([bash("sh make.sh"), finish(), say("Done.")]));
  const flags = ["--accept-checks", "--inspector", "never", "--", "--allow-all-tools"];
  const { exitCode, stderr } = await sandbox.goalctl(["backlog", "run", "night.md", ...flags]);
  expect(exitCode, String(stderr)).toBe(0);
  expect(sandbox.git("show", `${BRANCH}:a`)).toContain("Start");
  expectUntouched();
});

test.runIf(isLinux)("with Landlock the folder is closed, so its files are neither changed nor proved", async () => {
  const { sandbox, expectUntouched } = projectWith(
    () => "~/project",
    (dir) => ({ "real.sh": `test -f b && cat ${dir}/clean.sh` }),
  );
  Object.assign(sandbox.env, { HOME: sandbox.root, PATH: withoutNamespaces(sandbox.root, sandbox.env.PATH) });
  const view = await runPlayed(sandbox, [itemFor("a"), "- [ ] b\n  - check: `sh real.sh`"], {
    options: { ...options, guard: ["sh clean.sh && git log && touch ~/bin/installed"] },
  });
  expect(view.items, renderReport(view)).toMatchObject([
    { status: "complete" },
    { reason: expect.stringContaining("sh real.sh") },
  ]);
  expectUntouched();
});

test("where nothing can confine, only a project that names its own folder is refused", async () => {
  const { sandbox, expectUntouched } = projectWith(() => "$HOME/project");
  Object.assign(sandbox.env, { HOME: sandbox.root, PATH: withoutConfinement(sandbox.root, sandbox.env.PATH) });
  await expect(runPlayed(sandbox, itemFor("a"), { options })).rejects.toThrow(
    /is in clean.sh, .*Make the path relative/,
  );
  expectUntouched();

  const other = projectWith((dir) => `${dir}-old`).sandbox;
  other.env.PATH = sandbox.env.PATH;
  expect(await runPlayed(other, itemFor("a"), { options })).toMatchObject({ outcome: "achieved" });
});
