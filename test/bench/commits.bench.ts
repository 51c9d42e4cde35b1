import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { execa } from "execa";
import { GOALCTL } from "../support/sandbox";
import { checkOut, findTruth, git, type Project } from "./commits/truth";
import { measure } from "./measure";

const SIX_HOURS_MS = 21_600_000;
/** A JSON list of projects. What is found is kept beside it, so a run goes on where the last one stopped. */
const LIST = resolve(process.env.BENCH_PROJECTS ?? "projects.json");
const [TRUTHS, VERDICTS] = [`${LIST}.truths`, `${LIST}.verdicts`];

measure(
  "goalctl prove on real commits",
  async (report) => {
    const projects: Project[] = JSON.parse(readFileSync(LIST, "utf8"));
    const rows = [];
    for (const project of projects)
      rows.push(...(await judgeAll({ ...project, folder: resolve(dirname(LIST), project.folder) })));
    for (const row of rows.filter((one) => !isRight(one)))
      console.log(`MISS ${row.project} ${row.commit.slice(0, 7)}: ${row.truth}, ${row.cause}: ${row.reason}`);

    const line = (label: string, some, share?: number) => {
      const right = some.filter(isRight).length;
      const target = share !== undefined && { target: `≥ ${share * 100}%`, holds: right >= share * some.length };
      report({ label, figures: `${right} of ${some.length}`, ...target });
    };
    const groups = [
      ["failing-first commits that are tested", rows.filter(({ truth }) => truth === "failing-first"), 0.9],
      ["other commits whose verdict fits", rows.filter(({ truth }) => truth !== "failing-first"), 1],
    ] as const;
    for (const [label, some, share] of groups) {
      line(label, some, share);
      for (const name of new Set(some.map(({ project }) => project)))
        line(
          `  in ${name}`,
          some.filter(({ project }) => project === name),
        );
    }
    for (const cause of new Set(rows.map((row) => row.cause)))
      report({ label: `cause ${cause}`, figures: String(rows.filter((row) => row.cause === cause).length) });
  },
  SIX_HOURS_MS,
);

function isRight({ truth, cause }) {
  if (truth === "red" || cause === "check-failed") return truth === "red" && cause === "check-failed";
  return cause !== "error" && (truth === "failing-first") === (cause === "tested" || cause === "proved");
}

async function judgeAll(project: Project) {
  const { folder, head, count } = project;
  if ((await git(project, "status", "--porcelain", "--untracked-files=no")) !== "")
    throw new Error(`${folder} has uncommitted changes, which the benchmark would throw away.`);
  const commits = (await git(project, "rev-list", "--first-parent", `--max-count=${count}`, head)).trim().split("\n");
  const rows = [];
  for (const commit of commits) {
    const { truth } = await remembered(TRUTHS, commit, async () => ({ truth: await findTruth(project, commit) }));
    await checkOut(project, commit);
    const verdict = await remembered(VERDICTS, commit, () => prove(project));
    rows.push({ ...verdict, truth, project: basename(folder) });
  }
  return rows;
}

async function prove({ folder, check }: Project) {
  const args = [GOALCTL, "prove", "--json", "--base", "HEAD^", "--check", check];
  const { stdout, stderr, durationMs } = await execa(process.execPath, args, { cwd: folder, reject: false });
  if (stdout === "") throw new Error(`goalctl prove gave no answer: ${stderr}`);
  const { error, proof = { cause: "error", reason: error } } = JSON.parse(stdout);
  return { ...proof, durationMs };
}

async function remembered(file: string, commit: string, find: () => Promise<object>) {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  const known = lines.map((line) => JSON.parse(line)).find((entry) => entry.commit === commit);
  const entry = known ?? { commit, ...(await find()) };
  if (known === undefined) appendFileSync(file, `${JSON.stringify(entry)}\n`);
  return entry;
}
