// macOS and Windows are simulated here: only goal-shell's own decisions are tested.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCommand } from "../../src/checks/run-command";
import { keepAwake } from "../../src/process/keep-awake";
import { createSandbox, GOAL_SHELL } from "../support/sandbox";
import { skipIfQuick } from "../support/tier";
import { until } from "../support/until";
import { pretend } from "./confiners";

const HOUR = 3_600_000;

test("time asleep counts for no timer and no limit, where the monotonic clock runs on", async () => {
  // A clock of its own, so that no other test inherits the sleep.
  const { awakeMs, systemClock } = await import("../../src/process/clock?asleep");
  pretend("platform", "darwin");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "Date", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const rang = vi.fn();
  const [sleptBefore, awakeBefore] = [systemClock.sleptMs(), awakeMs()];
  systemClock.after(60_000, rang);
  vi.advanceTimersByTime(30_000);

  // On waking, both clocks have jumped, and each timer that fell due fires at once.
  const ticking = performance.now.bind(performance);
  vi.spyOn(performance, "now").mockImplementation(() => ticking() + HOUR);
  vi.setSystemTime(Date.now() + HOUR);
  expect(systemClock.sleptMs() - sleptBefore).toBeCloseTo(HOUR);
  expect(awakeMs() - awakeBefore).toBe(30_000);
  vi.advanceTimersByTime(30_000);
  expect(rang).toHaveBeenCalledOnce();

  const late = vi.fn();
  vi.clearAllTimers();
  systemClock.after(HOUR, late);
  vi.advanceTimersByTime(HOUR);
  expect(late).not.toHaveBeenCalled();
});

function inhibiting(program: string, script: string) {
  const { root, env } = createSandbox({}, { git: false });
  const held = join(root, "held");
  writeFileSync(
    join(root, "bin", program),
    `#!/bin/sh\n${script}\necho "$@" > ${held}.new; mv ${held}.new ${held}; cat; rm ${held}`,
    { mode: 0o755 },
  );
  const warnings: string[] = [];
  const letSleep = keepAwake(env, (warning) => warnings.push(warning));
  onTestFinished(letSleep);
  const holding = () => until(() => existsSync(held)).then(() => readFileSync(held, "utf8"));
  return { warnings, letSleep, holding, released: () => until(() => !existsSync(held)) };
}

test("where systemd refuses to hold off sleep, idleness is held off, and a second refusal is said", async () => {
  pretend("platform", "linux");
  const refuse = "echo 'Failed to inhibit: Access denied' >&2; exit 1";
  const underSsh = inhibiting("systemd-inhibit", `case $1 in *sleep) ${refuse} ;; esac`);
  expect(await underSsh.holding()).toMatch(/^--what=idle /);
  underSsh.letSleep();
  await underSsh.released();
  expect(underSsh.warnings).toEqual([]);

  const { warnings } = inhibiting("systemd-inhibit", refuse);
  await until(() => warnings.length > 0);
  expect(warnings[0]).toContain("cannot keep this machine awake (Failed to inhibit: Access denied)");
});

test("Windows is kept awake until it is let go", async () => {
  pretend("platform", "win32");
  const { holding, letSleep, released } = inhibiting("powershell.exe", "");
  const script = Buffer.from((await holding()).trim().split(" ").at(-1), "base64").toString("utf16le");
  expect(script).toContain(`SetThreadExecutionState(${0x80000000 + 0x1})`);
  letSleep();
  await released();
});

test("on Windows a check writes to a pipe, and a child that keeps it open holds nothing up", async () => {
  const { dir, root, env } = createSandbox({}, { git: false });
  vi.stubEnv("comspec", "/bin/sh");
  onTestFinished(() => void vi.unstubAllEnvs());
  pretend("platform", "win32");
  const command = `test ! -f /dev/stdout && echo out; (while [ -d ${root} ]; do sleep 0.1; done) & exit 3`;
  const run = await runCommand(command, { cwd: dir, env, timeoutMs: 60_000, folder: join(root, "logs") });
  expect(run).toMatchObject({ result: "fail", exitCode: 3, output: "out\n" });
});

test("goal-shell --help is silent when its reader has gone", async () => {
  skipIfQuick();
  const sandbox = createSandbox({}, { git: false });
  const { stdout, stderr } = await sandbox.run("sh", [
    "-c",
    '"$0" "$1" --help | head -n 1',
    process.execPath,
    GOAL_SHELL,
  ]);
  expect({ lines: String(stdout).split("\n").length, stderr }).toEqual({ lines: 1, stderr: "" });
});
