import { spawn, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test, vi } from "vitest";
import { rawText } from "../../scripts/raw-text.js";
import { writeLog } from "../../src/checks/logs";
import { settingsWith, workspace } from "../proof/workspace";

const PATIENT = { timeout: 60_000 };

function isAlive(pid: string) {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid.trim()], { encoding: "utf8" }).stdout.trim());
}

function written(file: string) {
  return vi.waitUntil(() => existsSync(file) && readFileSync(file, "utf8"), PATIENT);
}

test("checks run in the root with CI=1 and no stdin, and each ending has its own result", async () => {
  const { project, root } = workspace();
  const check = ["cat; echo $CI $PWD", "echo a; echo b > /dev/stderr; exit 3", "no-such-program", "kill -9 0"];
  const started: string[] = [];
  const { runs, snapshot } = await project.runChecks(settingsWith({ check, guard: ["true # note"] }), {
    onStart: (command) => started.push(command),
  });
  expect(runs).toMatchObject([
    { result: "pass", exitCode: 0, excerpt: `1 ${root}`, snapshot },
    { result: "fail", exitCode: 3, excerpt: "a\nb" },
    { result: "unstartable", exitCode: 127 },
    { result: "fail", exitCode: null },
    { result: "pass" },
  ]);
  expect(started).toEqual([...check, "true # note"]);
});

test("repeats stop at the first red run, except at the baseline", async () => {
  const { project } = workspace();
  const settings = settingsWith({ check: ["rm ../flip || ! touch ../flip", "true"], repeat: 3 });
  const results = async (baseline: boolean) =>
    (await project.runChecks(settings, { baseline })).runs.map((run) => run.result);
  expect(await results(true)).toEqual(["fail", "pass", "fail", "pass", "pass", "pass"]);
  expect(await results(false)).toEqual(["pass", "fail", "pass", "pass", "pass"]);
});

test("a timeout is a failure, even for a check that would exit 0 when told to end", async () => {
  const { project } = workspace();
  const { runs } = await project.runChecks(
    settingsWith({ check: ["trap 'exit 0' TERM; sleep 600 & wait"], checkTimeout: 200 }),
  );
  expect(runs).toMatchObject([{ result: "timeout", excerpt: expect.stringContaining("Stopped after 200ms") }]);
});

test("an abort ends children that ignore signals or have a group of their own", async () => {
  const script = `const child = require("child_process").spawn("sleep", ["600"], { detached: true });
    process.on("SIGTERM", () => {});
    require("fs").writeFileSync("../pids", process.pid + " " + child.pid);`;
  const { project, home } = workspace({ "slow.js": script });
  const abort = new AbortController();
  const running = project.runChecks(settingsWith({ check: ["node slow.js"] }), { signal: abort.signal });
  const pids = (await written(join(home, "pids"))).split(" ");
  abort.abort(new Error("paused"));
  await expect(running).rejects.toThrow("paused");
  await vi.waitUntil(() => !pids.some(isAlive), PATIENT);
});

test("a server that a check leaves running neither holds it up nor outlives it", async () => {
  const { project } = workspace();
  const { runs } = await project.runChecks(settingsWith({ check: ["sleep 600 & echo $!"] }));
  expect(runs).toMatchObject([{ result: "pass", excerpt: expect.stringMatching(/^\d+$/) }]);
  await vi.waitUntil(() => !isAlive(runs[0].excerpt), PATIENT);
});

test("a check ends when goal-shell is killed", async () => {
  const { home } = workspace();
  const contents = `import { runCommand } from "../../src/checks/run-command";
    runCommand("echo $$ > pid; exec sleep 600", { cwd: ".", env: process.env, timeoutMs: 0, folder: "." });`;
  const outfile = join(home, "host.mjs");
  await build({
    plugins: [rawText],
    stdin: { contents, resolveDir: import.meta.dirname },
    ...{ outfile, bundle: true, packages: "external", platform: "node", format: "esm" },
  });
  symlinkSync(join(import.meta.dirname, "../../node_modules"), join(home, "node_modules"));
  const host = spawn(process.execPath, [outfile], { cwd: home, stdio: "ignore" });
  const pid = await written(join(home, "pid")).finally(() => host.kill("SIGKILL"));
  await vi.waitUntil(() => !isAlive(pid), PATIENT);
});

test("a flood of output leaves a small private log with both ends and no secret", async () => {
  const { project, dir } = workspace();
  const check = ["echo first token=abc123; yes filler line | head -c 90000000; sleep 0.2; echo; echo last; exit 1"];
  const [run] = (await project.runChecks(settingsWith({ check }))).runs;
  expect(readFileSync(run.log, "utf8")).toMatch(/\nfirst token=\[REDACTED\]\n[\s\S]*KB left out[\s\S]*\nlast\n$/);
  expect(statSync(run.log).size).toBeLessThan(300_000);
  expect(statSync(run.log).mode & 0o777).toBe(0o600);
  expect(run.excerpt.length).toBeLessThanOrEqual(1500);
  expect(readdirSync(join(dir, "logs"))).toHaveLength(1);
});

test("old logs are pruned, but not the baseline's", async () => {
  const { root } = workspace({}, { setUp: "" });
  const { path } = await writeLog(root, "baseline", "true", "");
  for (let run = 0; run < 70; run++) await writeLog(root, "check", "true", "");
  expect(readdirSync(root)).toHaveLength(61);
  expect(existsSync(path)).toBe(true);
});

test("untracked files that a check writes are left out, for later processes too", async () => {
  const { project, newProjectFiles, shell } = workspace();
  const start = await project.snapshot();
  const check = "mkdir -p coverage; echo $$ | tee report.xml coverage/$$.json";
  expect(await project.runChecks(settingsWith({ check: [check] }))).toMatchObject({ snapshot: start, steady: true });
  shell(check);
  expect(await newProjectFiles().snapshot()).toBe(start);
});

test("a report that was there before is left out once every run rewrites it", async () => {
  const { project, shell } = workspace();
  shell("echo old > report.xml");
  const start = await project.snapshot();
  const { snapshot, runs } = await project.runChecks(settingsWith({ check: ["echo $$ > report.xml"] }));
  expect(runs).toMatchObject([{ result: "pass" }]);
  expect(await project.changes(start, snapshot)).toEqual([]);
});

test("code that a check wrote counts again once somebody else edits it", async () => {
  const { project, changesBy } = workspace();
  const start = await project.snapshot();
  expect(await project.runChecks(settingsWith({ check: ["echo 1 > made.js"] }))).toMatchObject({ snapshot: start });
  expect(await changesBy("echo edited > made.js")).toEqual(["added made.js"]);
});

test("code that somebody saves while a check runs is not taken for its output", async () => {
  const { project, write } = workspace();
  const start = await project.snapshot();
  const onStart = vi.fn().mockImplementationOnce(() => write({ "saved.js": "" }));
  const { snapshot } = await project.runChecks(settingsWith({ check: ["true"] }), { onStart });
  expect(await project.changes(start, snapshot)).toEqual([{ path: "saved.js", change: "added" }]);
  expect(onStart).toHaveBeenCalledTimes(2);
});

test("a formatter's edit is rerun once and stays in the snapshot, tracked or not", async () => {
  const { project, shell } = workspace({ "old.js": "messy" });
  const start = await project.snapshot();
  shell("echo messy > new.js");
  const { snapshot, runs, steady } = await project.runChecks(
    settingsWith({ check: ["echo tidy | tee old.js new.js"] }),
  );
  expect({ steady, runs }).toMatchObject({ steady: true, runs: [{ result: "pass", snapshot }] });
  expect(await project.changes(start, snapshot)).toHaveLength(2);
});

test("a check that changes a tracked file on every run is unsettled, and says which", async () => {
  const { project, read } = workspace({ stamp: "" });
  const { runs, steady } = await project.runChecks(settingsWith({ check: ["echo x >> stamp"] }));
  expect({ steady, runs }).toMatchObject({ steady: false, runs: [{ result: "unsettled" }] });
  expect(runs[0].excerpt).toContain("stamp changed");
  expect(read("stamp")).toBe("x\nx\n");
});
