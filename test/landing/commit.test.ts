import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { commit } from "../../src/landing/commit";
import { Repo } from "../../src/workspace/repo";
import { COMMIT, env, workspace } from "../proof/workspace";
import { until } from "../support/until";

const hook = (name, script) => `mkdir -p .git/hooks; cat > .git/hooks/${name} <<'END'
#!/bin/sh
${script}
END
chmod +x .git/hooks/${name}`;

async function committing(setUp) {
  const made = workspace({ mine: "old\n" }, { setUp: `${COMMIT}\n${setUp}` });
  const repo = await Repo.open(made.root, env);
  const wanted = { parent: await repo.head(), entries: new Map(), message: "Goal\n", timeoutMs: 60_000 };
  return { ...made, run: (more = {}) => commit({ repo, scratch: made.home }, { ...wanted, ...more }) };
}

test("a hook that has put the person's edits aside gets to bring them back when the commit is interrupted", async () => {
  // pre-commit and lint-staged do this, and only for Ctrl+C.
  const script = `git stash -q; trap 'sleep 0.5; git stash pop -q; exit 1' INT; touch ../ready; while :; do sleep 0.1; done`;
  const { run, home, read } = await committing(`echo edited > mine\n${hook("pre-commit", script)}`);
  const stop = new AbortController();
  const outcome = run({ signal: stop.signal }).catch(({ message }) => message);
  await until(() => existsSync(`${home}/ready`));
  stop.abort();
  expect([await outcome, read("mine")]).toEqual([expect.stringContaining("was interrupted"), "edited\n"]);
});

test("a commit starts no clean-up, which would not see what the person has staged", async () => {
  const { run, shell } = await committing(`echo staged > mine; git add mine; echo later > mine
    git repack -qad; git commit-tree -m other HEAD^{tree} | git pack-objects -q .git/objects/pack/pack
    touch -t 200001010000 .git/objects/pack/*; git config gc.autoPackLimit 1; git config gc.autoDetach false`);
  await run();
  expect(shell("git show :mine")).toBe("staged\n");
});

test("a commit that is made while a post-commit hook runs is not taken for the hook's change to ours", async () => {
  const other = "unset GIT_INDEX_FILE; echo new > mine; git -c core.hooksPath=/dev/null commit -qam Mine";
  const { run, shell } = await committing(hook("post-commit", other));
  await run();
  expect(shell("git log --format=%s; git show HEAD:mine")).toBe("Mine\nGoal\nstart\nnew\n");
});

test("a merge that the person begins while the files are being checked is not concluded with ours", async () => {
  const { run, shell } = await committing(
    "git switch -qc other; touch new; git add new; git commit -qm New; git switch -q -",
  );
  const vet = async () => void shell("git merge -q --no-ff --no-commit other");
  await expect(run({ vet })).rejects.toThrow("a merge has begun");
  expect(shell("git log --format=%s")).toBe("start\n");
});
