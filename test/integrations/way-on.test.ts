import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { launchOf } from "../../src/agent/copilot/lasting-flags";
import { STOP_CAUSES, stopFor } from "../../src/goal/causes";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { project } from "../cli/harness";
import { ANSWER_PROJECT, finish, fixAnswer, GOAL, startRun } from "../support/goals";
import { createSandbox } from "../support/sandbox";
import { bash, inOrder, say } from "../support/script";

const FLAGS = ["--allow-tool", "shell(git:*)", "--add-dir=it's here", "--allow-tool=write"];
const wordsOf = (command) =>
  execFileSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" })
    .trimEnd()
    .split("\n");

test("after any stop but a review or a cancel, the printed command resumes the goal with the earlier flags", async () => {
  const { sandbox, person, open } = project();
  const { id } = await open("--max-passes", "1", "--max-credits", "0.5");
  const engineNow = () => localEngine(sandbox.goalHome, id, sandbox.env);
  const first = await engineNow();
  first.session.noteLaunch(launchOf("run", ["-C", "x", "--continue", ...FLAGS]));
  first.passes.begin();
  first.spending.add({ key: "a", credits: 3, tokens: 1, source: "main" });
  first.stop(stopFor("credit-limit"));
  expect((await person.json("status")).next).toContain("--max-credits 3.5 --max-passes 2 --");

  // Causes with one outcome differ only in their words, so one of each is run.
  const stops = new Map(STOP_CAUSES.map((cause) => [stopFor(cause).outcome, stopFor(cause)]));
  for (const stop of [undefined, ...stops.values()]) {
    if (stop?.outcome === "review" || stop?.outcome === "cancelled") continue;
    const engine = await engineNow();
    if (stop) await engine.person.resume().then(() => engine.stop(stop));
    const [, ...words] = wordsOf((await person.json("status")).next);
    expect(words.slice(-FLAGS.length - 1)).toEqual(["--", ...FLAGS]);
    // There is no Copilot here, which a run finds out only once it has resumed the goal.
    await person(...words.toSpliced(1, 0, "--cwd", sandbox.dir));
    expect((await engineNow()).goal.cause).toBe("copilot-missing");
  }
});

test("a flag with a secret is named and not stored, and a goal elsewhere is found from outside its folder", async () => {
  const { sandbox, person, open, journal } = project();
  const { id } = await open();
  const engine = await localEngine(sandbox.goalHome, id, sandbox.env);
  engine.session.noteLaunch(launchOf("run", ["--additional-mcp-config", `{"key":"ghp_${"a1B2".repeat(9)}"}`]));
  await person("pause");
  const outside = await person("status", "--cwd", sandbox.root);
  expect(outside.stdout).toContain(`${id.slice(0, 8)}  paused  ${sandbox.dir}  Make the answer 42`);
  const { text, next } = await person.json("status", "--id", id, "--cwd", sandbox.root);
  expect(next).toBe(`goalctl run --id ${id.slice(0, 8)} --cwd ${sandbox.dir}`);
  expect(text).toMatch(/no permission to edit.*\nAdd your --additional-mcp-config again/);
  expect(sandbox.read(journal(id))).not.toContain("ghp_");
});

test("at a credit cap the checks run on the files as they were left, and the printed command finishes the goal", async () => {
  const sandbox = createSandbox({ ...ANSWER_PROJECT, "guard.sh": "test ! -e broken\n" });
  const breaks = { ...bash("touch broken"), credits: 1 };
  const overspends = { ...bash("sleep 60"), text: "Trying another value.", credits: 1 };
  await sandbox.startModel(inOrder([breaks, overspends]));
  const first = await startRun(sandbox, [...GOAL, "--guard", "sh guard.sh", "--max-credits", "2"]).result;
  expect(first.exitCode).toBe(4);
  const status = (await sandbox.goalctl(["status"])).stdout;
  expect(status).toMatch(/guard.sh: fail\nFiles changed: broken\n.*before any work.*\nThe agent last said: Trying/);
  expect(status.split("\n").at(-1)).toBe(`  ${first.next}`);

  const model = await sandbox.startModel(
    inOrder([bash("rm broken"), fixAnswer, finish(), say("Done.")].map((step) => ({ ...step, credits: 0.1 }))),
  );
  const second = await sandbox.run("sh", ["-c", first.next]);
  expect(second.exitCode).toBe(0);
  expect(second.stdout).toContain("`goalctl commit` commits the change");
  expect(model.requests[0].lastText).toContain("<changed-files>added broken</changed-files>");
});
