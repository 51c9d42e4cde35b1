import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { onPath } from "../../src/agent/copilot/locate";
import { sandboxFault, usesSandbox } from "../../src/agent/copilot/sandbox";
import { transcriptPath } from "../../src/agent/copilot/transcript";
import { REPOSITORY } from "../support/copilot-cache";
import { ALLOW_ALL, ANSWER_PROJECT, finish, GOAL, startRun } from "../support/goals";
import { createSandbox, type Sandbox } from "../support/sandbox";
import { bash, inOrder, say } from "../support/script";

const fault = await sandboxFault(process.env);
const isLinux = process.platform === "linux";

/** Replaces PATH with one folder that has all of its programs but these. */
function hidePrograms(sandbox: Sandbox, ...hidden: string[]) {
  const bin = join(sandbox.root, "fewer");
  mkdirSync(bin);
  const folders = sandbox.env.PATH.split(delimiter).filter((folder) => existsSync(folder));
  for (const name of new Set(folders.flatMap((folder) => readdirSync(folder)))) {
    const [program] = hidden.includes(name) ? [] : onPath(name, sandbox.env);
    if (program !== undefined) symlinkSync(program, join(bin, name));
  }
  sandbox.env.PATH = bin;
}

test("under --sandbox the tools and hooks work from a hidden folder, and the check is confined", async ({ skip }) => {
  skip(!isLinux || fault !== undefined, fault);
  // Copilot's sandbox has a /dev of its own, so nothing in /dev/shm can be shown in it.
  if (tmpdir().startsWith("/dev/")) vi.stubEnv("TMPDIR", "/var/tmp");
  onTestFinished(() => void vi.unstubAllEnvs());
  const sandbox = createSandbox({
    ...ANSWER_PROJECT,
    "code.sh": "",
    "check.sh": `sh code.sh\n${ANSWER_PROJECT["check.sh"]}`,
  });
  const installed = join(sandbox.root, "home/.npm-global/lib/node_modules/goal-shell");
  for (const name of ["bin", "dist", "package.json"]) {
    cpSync(join(REPOSITORY, name), join(installed, name), { recursive: true });
  }
  // The sandbox shows all of TMPDIR. Without curl, a hook needs our script too.
  sandbox.env.TMPDIR = join(sandbox.root, "t");
  mkdirSync(sandbox.env.TMPDIR);
  hidePrograms(sandbox, "curl");
  const outside = join(sandbox.root, "outside.txt");
  const work = () => {
    sandbox.write("code.sh", `echo lost > ${outside}`);
    return bash("echo 42 > answer.txt");
  };
  await sandbox.startModel(inOrder([say("Thinking."), work, finish(), say("Done.")]));

  const args = ["run", "--json", ...GOAL, "--inspector=never", "--", ...ALLOW_ALL, "--sandbox"];
  const { stdout, stderr } = await sandbox.run(process.execPath, [join(installed, "bin/goalctl.js"), ...args]);
  const { goal } = JSON.parse(String(stdout));
  expect(goal.basis, String(stderr)).toBe("proved");
  expect(stderr).not.toContain("goal tools are missing");
  const transcript = sandbox.read(transcriptPath(sandbox.env, goal.sessionId));
  expect(transcript).toContain('"sandboxed":true');
  expect(transcript).toContain('"decision":"block"');
  expect((await sandbox.goalctl(["verify"])).exitCode).toBe(0);
  expect(existsSync(outside)).toBe(false);
});

test.runIf(isLinux)(
  "a sandbox that cannot work is refused before anything is spent, naming what it lacks",
  async () => {
    const sandbox = createSandbox(ANSWER_PROJECT);
    const { requests } = await sandbox.startModel(inOrder([]));
    hidePrograms(sandbox, "slirp4netns");
    const { exitCode, goal } = await startRun(sandbox, GOAL, [...ALLOW_ALL, "--sandbox"]).result;
    expect({ exitCode, requests, cause: goal.cause }).toEqual({ exitCode: 1, requests: [], cause: "sandbox-unusable" });
    expect(goal.reason).toMatch(/^Copilot's sandbox cannot work on this machine: it needs .*slirp4netns/);
    const { stderr } = await sandbox.goalctl(["plan", "Make the answer 42", "--", ...ALLOW_ALL, "--sandbox"]);
    expect({ stderr, requests }).toEqual({ stderr: expect.stringContaining("slirp4netns"), requests: [] });
  },
);

test("the sandbox is on by a flag or by Copilot's settings, and a flag wins", () => {
  const { env, copilotHome } = createSandbox({}, { git: false });
  expect([usesSandbox([], env), usesSandbox(["--sandbox"], env)]).toEqual([false, true]);
  writeFileSync(join(copilotHome, "settings.json"), '// mine\n{ "sandbox": { "enabled": true } }');
  expect([usesSandbox([], env), usesSandbox(["--no-sandbox"], env)]).toEqual([true, false]);
});

test.runIf(fault === undefined && existsSync("/usr/sbin/iptables"))("iptables must be on PATH", async () => {
  const sandbox = createSandbox({}, { git: false });
  hidePrograms(sandbox, "iptables");
  expect(await sandboxFault(sandbox.env)).toContain("it needs iptables on PATH. Add /usr/sbin to PATH");
});
