import { execSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { renderReport } from "../../src/backlog/report";
import { hasRunner } from "../corpus/case";
import { env } from "../proof/workspace";
import { BACKLOG_BRANCHES, fingerprint } from "../support/fingerprint";
import { createSandbox } from "../support/sandbox";
import { BRANCH, itemFor, runPlayed } from "./played-items";

/** A project beside a home folder of its own. All but goal-shell's state and branches is fingerprinted. */
function projectWith(files: Record<string, string>, setUp: string) {
  const sandbox = createSandbox(files);
  mkdirSync(join(sandbox.root, "home"));
  Object.assign(sandbox.env, { HOME: join(sandbox.root, "home"), PATH: env.PATH, PIP_NO_CACHE_DIR: "1" });
  // pip asks for the version of Rust, which would then set itself up in the home folder.
  sandbox.env.RUSTUP_HOME = join(sandbox.goalHome, "rustup");
  execSync(setUp, { cwd: sandbox.dir, env: sandbox.env, stdio: "pipe" });
  return { sandbox, expectUntouched: fingerprint(sandbox.root, /^state$/, BACKLOG_BRANCHES) };
}

test("a generator that writes among an item's packages reaches neither the person nor the next item", async () => {
  const files = { ".gitignore": "node_modules\nuploads\n", "node_modules/client/index.js": "mine" };
  const { sandbox, expectUntouched } = projectWith(files, "mkdir ../disk; touch ../disk/a; ln -s ../disk uploads");
  const view = await runPlayed(sandbox, [itemFor("a"), itemFor("b")], {
    play: ({ sh, title }) =>
      sh(
        `grep -q mine node_modules/client/index.js && rm uploads/a && echo new > node_modules/client/index.js && touch ${title}`,
      ),
  });
  expect(view, renderReport(view)).toMatchObject({ outcome: "achieved" });
  expectUntouched();
});

test("a file that only an uncommitted rule ignores does not land, whatever the items do to it and to the rules", async () => {
  const { sandbox, expectUntouched } = projectWith({ a0: "" }, "echo .env > .gitignore; echo KEY=secret > .env");
  const view = await runPlayed(sandbox, [itemFor("a"), itemFor("b")], {
    play: ({ sh, title }) =>
      sh(`echo ${title}=1 >> .env; touch ${title}; test ${title} = a || echo '!.env' > .gitignore`),
  });
  expect(view.items, renderReport(view)).toMatchObject([
    { status: "complete" },
    { reason: expect.stringContaining("git no longer ignores .env") },
  ]);
  expect(sandbox.git("log", "--all", "--format=%s", "-Ssecret")).toBe("");
  expectUntouched();
});

const WHEELS = `for n in 1 2; do mkdir -p w/dep w/dep-$n.dist-info; (cd w; echo "v = $n" > dep/__init__.py; cd dep-$n.dist-info
  printf 'Metadata-Version: 2.1\\nName: dep\\nVersion: %s\\n' $n > METADATA; touch RECORD
  printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n' > WHEEL; cd ..
  find . -type f | sed 's/..//; s/$/,,/' > ../RECORD; mv ../RECORD dep-$n.dist-info
  python3 -m zipfile -c ../../dep-$n-py3-none-any.whl *); rm -r w; done`;

test.skipIf(!hasRunner("python"))(
  "an item upgrades and tests its own copy of a venv that lies outside the project",
  async () => {
    const files = { "backend/src/calc.py": "one = 1\n", "check.py": "import calc, dep\nassert calc.one == 1\n" };
    const { sandbox, expectUntouched } = projectWith(
      files,
      `${WHEELS}; python3 -m venv --without-pip ~/env; site=$(echo ~/env/lib/*/site-packages)
      python3 -m zipfile -e ../dep-1-py3-none-any.whl $site; echo $PWD/backend/src > $site/calc.pth`,
    );
    const venv = join(sandbox.root, "home/env");
    const python = execSync("command -v python3", { env: sandbox.env, encoding: "utf8" }).trim();
    Object.assign(sandbox.env, { VIRTUAL_ENV: venv, PATH: `${venv}/bin:${sandbox.env.PATH}` });
    const view = await runPlayed(sandbox, itemFor("a"), {
      options: { inspector: "never", guard: ["python check.py"] },
      play: ({ sh }) =>
        sh(`set -e; ${python} -m pip --python $VIRTUAL_ENV install -q -U --no-index ${sandbox.root}/dep-2-py3-none-any.whl
          python -c 'import dep; assert dep.v == 2'; echo 'one = 22' > backend/src/calc.py; touch a`),
    });
    expect(view.items[0].reason).toContain("python check.py");
    expect(sandbox.git("log", "--format=%s", `main..${BRANCH}`)).toBe("");
    expectUntouched();
  },
);
