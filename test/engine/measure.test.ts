import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseSetting } from "../../src/config/goal-options";
import { splitByTrust } from "../../src/config/split-by-trust";
import { openGoal } from "../../src/engine/open-goal";
import { compareMeasures } from "../../src/goal/measure";
import { exitCodeOnlyWords } from "../../src/goal/proof-words";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { workerDraft } from "../../src/landing/copy-terms";
import { measureSection } from "../../src/panes/views/measure-section";
import { passPrompt } from "../../src/prompts/prompts";
import { finish } from "../corpus/start";
import { COMMIT, env, workspace } from "../proof/workspace";

const SIZE = { measure: "sh size.sh | tail -1", target: "<=120" };

async function start(options, files = {}) {
  const { root, dir } = workspace(
    { "size.txt": "200\n", "size.sh": "cat size.txt\n", ".gitignore": "*.local\n", ...files },
    { setUp: COMMIT },
  );
  const draft = { objective: "Make it small", options: { inspector: "never", ...options } };
  const engine = await localEngine(dir, openGoal(dir, { draft, cwd: root, by: "person" }).id, env);
  await engine.evidence.prepare();
  const sh = (script: string) => execFileSync("sh", ["-c", script], { cwd: root });
  const pass = (script: string) => {
    engine.passes.begin();
    sh(script);
    return engine.passes.endTurn({ lastMessage: "", taskSummary: null });
  };
  return { engine, goal: engine.goal, sh, pass };
}

test("half the baseline is proved, and each prompt and the pane show the way there", async () => {
  const { engine, goal, sh, pass } = await start({ ...SIZE, target: "-50%", check: ["test -s size.txt"] });
  engine.session.noteRestated();
  await pass("echo 150 > size.txt");
  const next = await pass("echo 170 > size.txt");
  expect(passPrompt(goal, next.occasion)).toContain("baseline 200, best 150, latest 170, target <=100 (-50%)");
  expect(compareMeasures(goal, goal.history[0].to, goal.history[1].to)).toBeLessThan(0);
  expect(workerDraft(goal).options.target).toBe("<=100");
  expect((await finish(engine)).error).toContain("went from 200 to 170; the target is <=100");

  engine.passes.begin();
  sh("echo 100 > size.txt");
  const { goal: view } = await finish(engine);
  expect(view).toMatchObject({ basis: "proved", measure: { baseline: 200, best: 100, latest: 100, target: 100 } });
  expect(exitCodeOnlyWords(view)).toMatch(/^`test -s size.txt` gives no results/);
  const lines = measureSection(view, 16).map((line) => line.map(({ text }) => text).join(""));
  expect(lines.slice(1, 4)).toEqual(["██    ▁▁        ", "██ ▅▅ ██        ", "██╌██╌██╌▁▁╌╌╌╌╌"]);
});

test("a measuring script that was changed proves nothing, and neither does a red check", async () => {
  const { engine, sh } = await start({ ...SIZE, check: ["test ! -e broken"] });
  sh("echo 'echo 1' >> size.sh");
  expect((await finish(engine)).error).toMatch(/integrity: size\.sh/);
  expect(engine.record.view().measure).toMatchObject({ best: 200, latest: 1 });
  sh("git checkout -q size.sh; echo 1 > size.txt; touch broken");
  expect((await finish(engine)).error).toContain("`test ! -e broken` fails");
});

test("with --repeat one lucky run is not enough, and a slow first run does not raise the baseline", async () => {
  const next = "head -1 runs.local; tail -n +2 runs.local > rest.local; mv rest.local runs.local";
  const files = { "size.sh": `${next}\n`, "runs.local": "900\n200\n210\n90\n95\n180\n" };
  const { engine, sh } = await start({ ...SIZE, target: "-50%", repeat: 3 }, files);
  sh("echo 1 > size.txt");
  const { error, goal } = await finish(engine);
  expect(error).toContain("both on and off target");
  expect(goal.measure).toMatchObject({ baseline: 200, best: 180, latest: 180, target: 100 });
});

test("a better number is progress though no snapshot changes, and the same number is not", async () => {
  const { goal, pass } = await start({ measure: "cat n.local", target: ">=90" }, { "n.local": "10\n" });
  for (const number of [20, 30, 40, 40, 5]) await pass(`echo ${number} > n.local`);
  expect(goal).toMatchObject({ status: "active", progress: { idlePasses: 2 } });
});

test("a measure that is set later is tried on the old files, and a new target is no flakiness", async () => {
  const { engine, sh } = await start({});
  sh("echo 130 > size.txt");
  expect(() => engine.person.amend({ options: { measure: SIZE.measure } })).toThrow("needs a --target");
  engine.person.amend({ options: SIZE });
  expect((await finish(engine)).error).toContain("went from 200 to 130");
  engine.person.amend({ options: { target: "<=130" } });
  expect((await finish(engine)).goal.basis).toBe("proved");
});

test.each([
  ["echo small", /printed no number \(it printed "small"\)/],
  ["echo at line 3; exit 2", /exited with 2, so it measured nothing/],
])("the measure %j is a set-up error, at the start and later", async (measure, reason) => {
  const { engine, goal } = await start({ ...SIZE, measure });
  expect(goal).toMatchObject({ cause: "check-setup", reason: expect.stringMatching(reason) });
  engine.person.amend({ options: { measure: null } });
  await engine.person.resume();
  await engine.evidence.prepare();
  expect(goal).toMatchObject({ status: "active", settings: { target: null } });
  engine.person.amend({ options: { ...SIZE, measure } });
  await engine.evidence.prepare();
  expect(goal).toMatchObject({ cause: "check-setup", reason: expect.stringMatching(reason) });
});

test("a target is read as people type it, and a project's measure needs trust", () => {
  const read = (text: string) => parseSetting("target", text).target;
  expect([" ≤ 120,000", ">= 90%", "−50 %", "none"].map(read)).toEqual(["<=120000", ">=90%", "-50%", null]);
  for (const text of ["120", "<=120kB", "50%", "-150%", "+0%"]) expect(() => read(text)).toThrow("expected <=120");
  expect(splitByTrust({ path: "rc", options: SIZE, shell: {} }, {}).withheld.options).toEqual(SIZE);
});
