import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { isRunning, processTag } from "../../src/process/processes";
import { makeRuntimeDir } from "../../src/store/home";
import { Journal } from "../../src/store/journal";
import { claimGoal, endOrphans, isDescendantOf, ownerOf } from "../../src/store/owner";
import { filesIn, looked, opened, tempDir, useActors } from "./stage";

const start = useActors();
const posixTest = test.skipIf(process.platform === "win32");

function setUp() {
  const home = tempDir();
  const journal = Journal.create(home, [opened()]);
  return { home, journal, dir: journal.dir, stored: () => filesIn(Journal.open(home, "g1").readNew()) };
}

describe("writers", () => {
  test("twenty at once lose nothing, and each sees all that came before", async () => {
    const { home, stored } = setUp();
    const said = await Promise.all(Array.from({ length: 20 }, () => start(["count", home, "10"]).ended));
    expect(said.flat()).toEqual([]);
    expect(stored()).toEqual(Array.from({ length: 200 }, (_, index) => String(index + 1)));
  });

  test.each(["free", "held"])("every acknowledged write of a %s journal survives SIGKILL, whole", async (mode) => {
    const { home, journal, stored } = setUp();
    const acknowledged = [];
    for (let round = 0; round < 4; round++) {
      const writer = start(["pairs", home, mode, "100000"]);
      await writer.line(round);
      acknowledged.push(...(await writer.kill()));
    }
    journal.transact(() => [looked("last"), looked("x")]);
    const files = stored();
    expect(files.filter((_, index) => index % 2 === 0)).toEqual(expect.arrayContaining([...acknowledged, "last"]));
    expect(files.every((file, index) => file.startsWith("x") === (index % 2 === 1))).toBe(true);
    expect(journal.problems.join()).not.toMatch(/damaged|from outside/);
  });

  posixTest.each(["free", "held"])("a full disk is a clear error, and leaves a %s journal whole", async (mode) => {
    const { home, journal, stored } = setUp();
    const said = await start(["pairs", home, mode, "3000"], { fileBlocks: 40 }).ended;
    expect(said.pop()).toMatch(/^GoalError: Cannot write to .*the disk is full.*goalctl prune/);
    expect(said.length).toBeGreaterThan(0);
    expect(stored().filter((file) => !file.startsWith("x"))).toEqual(said);
    journal.transact(() => [looked("later")]);
    expect(journal.problems).toEqual([]);
  });

  test("a live writer's lock is never broken, and a killed one's is taken at once", async () => {
    const { home, journal, stored } = setUp();
    const writer = start(["hang", home]);
    await writer.line();
    const write = (name) => journal.transact(() => [looked(name)], { lockTimeoutMs: 50 });
    expect(() => write("early")).toThrow(`Process ${writer.pid} keeps ${journal.dir} locked, so nothing was written`);
    await writer.kill();
    write("late");
    expect(stored()).toEqual(["late"]);
  });

  test("what was forged under a holder is not believed after the holder is killed", async () => {
    const { home, journal, stored } = setUp();
    const holder = start(["hold", home]);
    await holder.line();
    writeFileSync(journal.path, readFileSync(journal.path, "utf8").replace("honest", "edited"));
    appendFileSync(journal.path, `${JSON.stringify([looked("forged")])}\n`);
    await holder.kill();
    expect(stored()).toEqual(["honest"]);
    journal.transact(() => [looked("next")]);
    expect(stored()).toEqual(["honest", "next"]);
    expect(journal.problems).toEqual([expect.stringContaining("tampered-1.jsonl")]);
  });
});

describe("owners", () => {
  test("of those that race for a dead owner's goal, one wins and the others are told which", async () => {
    const { home, dir } = setUp();
    const first = start(["claim", home]);
    await first.line();
    await first.kill();
    expect(ownerOf(dir)).toBeUndefined();

    const racers = Array.from({ length: 6 }, () => start(["claim", home]));
    const said = await Promise.all(racers.map((racer) => racer.line()));
    const { pid } = racers[said.indexOf("claimed")];
    expect(said.filter((line) => line.includes(`already being run by process ${pid}.`))).toHaveLength(5);
    expect(ownerOf(dir)).toEqual({ pid, socket: "the-socket" });
  });

  test("a released goal has no owner and can be claimed again", () => {
    const { dir } = setUp();
    claimGoal(dir, { socket: "one" }).release();
    expect(ownerOf(dir)).toBeUndefined();
    claimGoal(dir, { socket: "two" });
    expect(ownerOf(dir)).toEqual({ pid: process.pid, socket: "two" });
  });

  test("a process that merely reuses a recorded pid is neither the owner nor ended", async () => {
    const { home, dir } = setUp();
    const bystander = start(["hang", home]);
    await bystander.line();
    for (const [folder, name] of Object.entries({ owner: "1", children: "of-0-1" })) {
      mkdirSync(join(dir, folder));
      writeFileSync(join(dir, folder, `${bystander.pid}-1-${name}`), "");
    }
    expect(ownerOf(dir)).toBeUndefined();
    expect(await endOrphans(dir)).toBe(0);
    expect(isRunning(processTag(bystander.pid))).toBe(true);
  });

  posixTest("a dead owner's children are ended with their groups, and a live owner's are not", async () => {
    const { home, dir } = setUp();
    const owner = start(["parent", home]);
    const tags = (await owner.line()).split(" ").map((pid) => processTag(Number(pid)));
    expect(await endOrphans(dir, 50)).toBe(0);
    await owner.kill();
    expect(tags.map(isRunning)).toEqual([true, true]);
    claimGoal(dir, { socket: "new" });
    expect(await endOrphans(dir, 50)).toBe(1);
    await vi.waitUntil(() => !tags.some(isRunning), { timeout: 60_000 });
    expect(readdirSync(join(dir, "children"))).toEqual([]);
  });

  test("a process descends from its grandparent, and not from its child or itself", async () => {
    const child = start(["descends", "", String(process.ppid)]);
    expect([isDescendantOf(child.pid), isDescendantOf(process.pid)]).toEqual([false, false]);
    expect(await child.line()).toBe("true");
  });
});

describe("runtime folders", () => {
  test("one is private, and is swept only once its process has died", async () => {
    const other = start(["runtime", ""]);
    const dir = await other.line();
    const own = makeRuntimeDir();
    expect(existsSync(dir)).toBe(true);
    if (process.platform !== "win32") expect(statSync(own.dir).mode & 0o777).toBe(0o700);
    await other.kill();
    makeRuntimeDir().remove();
    own.remove();
    expect([dir, own.dir].map((path) => existsSync(path))).toEqual([false, false]);
  });

  posixTest("the socket's path fits macOS's limit under a long TMPDIR", () => {
    vi.stubEnv("TMPDIR", join(tempDir(), "long".repeat(30)));
    onTestFinished(() => vi.unstubAllEnvs());
    const { socket, remove } = makeRuntimeDir();
    remove();
    expect(Buffer.byteLength(socket)).toBeLessThanOrEqual(103);
  });
});
