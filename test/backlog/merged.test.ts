import { expect, test } from "vitest";
import { isMergedInto } from "../../src/backlog/merged";
import { Repo } from "../../src/workspace/repo";
import { createSandbox } from "../support/sandbox";

const COMMIT = "git add -A; git commit -qm";
const NEAR = `sed -i s/3/three/ f; ${COMMIT} near`;
const LATER = `sed -i s/one/uno/ f; ${COMMIT} later`;
const PICK = "git cherry-pick night~ night";

test("work counts as merged however it got to HEAD, and only if all of it did", async () => {
  const sandbox = createSandbox({ f: "1\n2\n3\n4\n5\n6\n" });
  const sh = async (script) => {
    const { exitCode, stderr } = await sandbox.run("sh", ["-ec", script.replaceAll("sed -i", "perl -pi -e")]);
    expect(exitCode, `${script}: ${stderr}`).toBe(0);
  };
  await sh(
    `git switch -qc night; sed -i s/1/one/ f; ${COMMIT} A -m 'Goal-Id: a'; printf '\\0' > g; ${COMMIT} B -m 'Goal-Id: b'`,
  );
  const repo = await Repo.open(sandbox.dir, sandbox.env);
  const ways = {
    "git merge night": true,
    [`${NEAR}; git merge night -m merge; ${LATER}`]: true,
    [`${NEAR}; ${PICK}; ${LATER}`]: true,
    [`${NEAR}; git cherry-pick -n night~; ${COMMIT} reworded; git cherry-pick night; ${LATER}`]: true,
    [`${NEAR}; git merge --squash night; ${COMMIT} squashed; ${LATER}`]: true,
    [`git merge --squash night; touch more; ${COMMIT} squashed`]: true,
    "git merge --squash night; sed -i s/one/ONE/ f; git commit -qa --no-edit": true,
    true: false,
    [NEAR]: false,
    [`${NEAR}; git cherry-pick night~`]: false,
    [`sed -i s/1/one/ f; printf '\\0other' > g; ${COMMIT} alike`]: false,
    [`git checkout -q --orphan other; ${COMMIT} unrelated`]: false,
  };
  for (const [script, merged] of Object.entries(ways)) {
    await sh(`git switch -q --detach main; ${script}`);
    expect(await isMergedInto(repo, sandbox.git("rev-parse", "night"), await repo.head()), script).toBe(merged);
  }
});
