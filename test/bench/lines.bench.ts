import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { runChecks } from "../../src/checks/run-checks";
import { readCodeChange } from "../../src/proof/code/code-change";
import { readContext } from "../../src/proof/integrity/context";
import { rowsOf } from "../../src/proof/lines/count-lines";
import { measureLines } from "../../src/proof/lines/measure-lines";
import { Store } from "../../src/workspace/snapshots/store";
import { takeSnapshot } from "../../src/workspace/snapshots/take-snapshot";
import { env, settingsWith } from "../proof/workspace";
import { readGoProfile, readLcov } from "./lines/coverage-tools";
import { measure } from "./measure";

const TWO_HOURS_MS = 7_200_000;
/** Holds a clone of each project, with its packages and its coverage tool installed. */
const CLONES = resolve(process.env.BENCH_CLONES ?? ".");
const COMMITS = 15;
/** In older commits these tests fail for root. */
const PYTEST = "pytest -q -k 'not permission_error and not unauthorized_file'";

/** Of each, the last commits up to `head` that touch `sources` are compared. */
const PROJECTS = [
  {
    name: "fast-uri",
    head: "c6a74bf",
    sources: ["index.js", "lib"],
    check: "npx tape 'test/*.test.js'",
    tool: "c8",
    coverage:
      "npx c8 --temp-directory $OUT/raw -o $OUT -r lcovonly tape 'test/*.test.js' && mv $OUT/lcov.info $OUT/report",
  },
  {
    name: "python-dotenv",
    head: "bca6644",
    sources: ["src/dotenv", ":!*version.py"],
    check: `. .venv/bin/activate && ${PYTEST}`,
    tool: "coverage.py",
    coverage: `. .venv/bin/activate && export COVERAGE_FILE=$OUT/data COVERAGE_RCFILE=$OUT/rc
printf '[run]\\nsource=src\\npatch=subprocess,execv\\n' > $OUT/rc
coverage run -m ${PYTEST} && coverage combine && coverage lcov -o $OUT/report`,
  },
  {
    name: "pflag",
    head: "5fdac2d",
    sources: ["*.go", ":!*_test.go"],
    check: "go test ./...",
    tool: "go test -cover",
    coverage: "go test -coverpkg=./... -coverprofile=$OUT/report ./...",
  },
].filter(({ name }) => new RegExp(process.env.BENCH_ONLY ?? "").test(name));

measure(
  "the changed lines that ran, against coverage tools on real commits",
  async (report) => {
    for (const project of PROJECTS) {
      const { lines, compared, unmeasured } = await compareProject(project);
      const agreeing = lines.filter(({ ours, theirs }) => (ours === "all") === theirs).length;
      const inPart = lines.filter(({ ours, theirs }) => ours === "part" && theirs).length;
      const wronglyRun = lines.filter(({ ours, theirs }) => ours === "all" && !theirs).length;
      const label = `${project.name}, ${project.tool}`;
      report({ label: `${label}: commits`, figures: `${compared} compared, ${unmeasured} not measured` });
      report({
        label: "  lines that agree",
        figures: `${agreeing} of ${lines.length}`,
        result: `${((100 * agreeing) / lines.length).toFixed(1)}%`,
        ...{ target: "≥ 95%", holds: agreeing >= 0.95 * lines.length },
      });
      report({ label: "  of the rest, lines with a branch that was not taken", figures: String(inPart) });
      report({
        label: "  called run, and never ran",
        figures: String(wronglyRun),
        target: "0",
        holds: wronglyRun === 0,
      });
    }
  },
  TWO_HOURS_MS,
);

async function compareProject(project) {
  const root = join(CLONES, project.name);
  const git = async (...args: string[]) => (await execa("git", args, { cwd: root })).stdout;
  if ((await git("status", "--porcelain", "--untracked-files=no")) !== "")
    throw new Error(`${root} has uncommitted changes, which the benchmark would throw away.`);
  const commits = await git(
    "rev-list",
    "--first-parent",
    `--max-count=${COMMITS}`,
    project.head,
    "--",
    ...project.sources,
  );
  const dir = mkdtempSync(join(tmpdir(), "lines-"));
  const store = new Store({
    root,
    dir,
    env: { ...env, PYTEST_DISABLE_PLUGIN_AUTOLOAD: "", GOAL_SHELL_HOME: join(dir, "home") },
  });
  const settings = settingsWith({ check: [project.check] });
  const found = { lines: [], compared: 0, unmeasured: 0 };
  try {
    for (const commit of commits.split("\n")) {
      const say = (text: string) => console.log(`${project.name} ${commit.slice(0, 7)}: ${text}`);
      await git("checkout", "--quiet", "--force", "--detach", `${commit}^`);
      const baseline = await takeSnapshot(store);
      await git("checkout", "--quiet", "--force", "--detach", commit);
      const { snapshot: current, runs } = await runChecks(store, settings, {});
      if (runs[0].result !== "pass") {
        say("its own tests fail here");
        continue;
      }
      const context = await readContext(store, {
        baseline,
        current,
        settings,
        runs,
        baselineRuns: [],
        personEdits: [],
      });
      const { files, probed, whyUnmeasured } = await measureLines(context, await readCodeChange(context.edits), []);
      if (whyUnmeasured !== undefined) say(whyUnmeasured);
      if (whyUnmeasured !== undefined && files.length === 0) found.unmeasured += 1;
      if (files.length === 0) continue;
      found.compared += 1;
      const coverage = await coverageOf(project, root);
      for (const file of files) {
        const text = readFileSync(join(root, file.path), "utf8").split("\n");
        for (const [row, ours] of rowsOf(file, probed.hits)) {
          const theirs = coverage.get(`${file.path}:${row + 1}`);
          if (theirs === undefined) continue;
          found.lines.push({ ours, theirs });
          if ((ours === "all") !== theirs)
            say(`${file.path}:${row + 1} ran: ${ours}, not ${theirs}: ${text[row].trim()}`);
        }
      }
    }
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
  return found;
}

async function coverageOf({ coverage, tool }, root: string) {
  const OUT = mkdtempSync(join(tmpdir(), "coverage-"));
  try {
    await execa(coverage, {
      shell: true,
      cwd: root,
      env: { ...env, OUT, CI: "1", PYTEST_DISABLE_PLUGIN_AUTOLOAD: "" },
    });
    const report = readFileSync(join(OUT, "report"), "utf8");
    return tool.startsWith("go") ? readGoProfile(report, root) : readLcov(report);
  } finally {
    rmSync(OUT, { recursive: true, force: true });
  }
}
