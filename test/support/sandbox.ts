import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { rootCertificates } from "node:tls";
import { execa, execaSync, type Options } from "execa";
import { onTestFinished } from "vitest";
import { offlineEnv } from "../../src/demo/offline-env";
import { type Respond, startScriptedModel } from "../../src/demo/scripted-model";
import { COPILOT, REPOSITORY, SHARED_HOME } from "./copilot-cache";
import { QUICK, skipIfQuick } from "./tier";

export const GOALCTL = join(REPOSITORY, "bin/goalctl.js");
export const GOAL_SHELL = join(REPOSITORY, "bin/goal-shell.js");

const GIT_ENV = {
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
  GIT_CONFIG_NOSYSTEM: "1",
};

/** One script, since each start of a program from a test's large process costs more than git's work. */
const FIRST_COMMIT = `git init --quiet --initial-branch=main
git add --all
git -c maintenance.auto=false commit --quiet --allow-empty --message Start`;

type RunOptions = Pick<Options, "cwd" | "env" | "input" | "timeout" | "detached">;

/** A temporary project, committed to git unless `git` is false. Call it inside a test, which removes it at its end. */
export function createSandbox(files: Record<string, string> = {}, { git = true } = {}) {
  const sandbox = new Sandbox();
  for (const [path, text] of Object.entries(files)) sandbox.write(path, text);
  if (git) execFileSync("sh", ["-ec", FIRST_COMMIT], { cwd: sandbox.dir, env: sandbox.env, stdio: "pipe" });
  return sandbox;
}

export class Sandbox {
  /** Holds the project and the homes; a place for files that must stay outside the project. */
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "gs-")));
  readonly dir = join(this.root, "project");
  readonly copilotHome = join(this.root, "copilot");
  readonly goalHome = join(this.root, "state");
  /** The whole environment for anything started here. `startModel` adds the model's address. */
  readonly env: Record<string, string>;
  readonly #cleanUps: (() => unknown)[] = [];

  constructor() {
    onTestFinished(() => this.#dispose());
    mkdirSync(this.dir);
    const bin = join(this.root, "bin");
    mkdirSync(bin);
    writeFileSync(join(bin, "goalctl"), `#!/bin/sh\nexec "${process.execPath}" "${GOALCTL}" "$@"\n`, { mode: 0o755 });
    // Copilot would otherwise read every certificate of the machine at each start. It refuses to start with none.
    const certificate = join(this.root, "certificate.pem");
    writeFileSync(certificate, rootCertificates[0]);
    const { PATH, TMPDIR } = process.env;
    const homes = { home: SHARED_HOME, copilotHome: this.copilotHome, project: this.dir };
    this.env = {
      ...offlineEnv({ modelUrl: "", ...homes }, { TMPDIR }),
      ...GIT_ENV,
      PATH: [bin, dirname(process.execPath), PATH].join(delimiter),
      SSL_CERT_FILE: certificate,
      TERM: "xterm-256color",
      COLORTERM: "truecolor",
      LANG: "C.UTF-8",
      GOAL_SHELL_HOME: this.goalHome,
      GOAL_SHELL_MAX_MUTANTS: "0",
      GOAL_SHELL_COPILOT: QUICK ? join(this.root, "call-skipIfQuick-first") : (COPILOT.args[0] ?? COPILOT.command),
    };
  }

  get copilot() {
    skipIfQuick();
    return COPILOT;
  }

  path(path: string) {
    return resolve(this.dir, path);
  }

  write(path: string, text: string) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), text);
  }

  read(path: string) {
    return readFileSync(this.path(path), "utf8");
  }

  exists(path: string) {
    return existsSync(this.path(path));
  }

  git(...args: string[]) {
    return execaSync("git", args, { cwd: this.dir, env: this.env, extendEnv: false }).stdout;
  }

  commit(message: string) {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message", message);
  }

  /**
   * Starts a scripted model, which every Copilot started here from now on talks to. The Inspector costs one more start
   * of Copilot for each goal, so the user's config switches it off unless `inspector` is true. A flag still wins.
   */
  async startModel(respond: Respond, { inspector = false } = {}) {
    skipIfQuick();
    if (!inspector) this.switchInspectorOff();
    const model = await startScriptedModel(respond);
    this.env.COPILOT_PROVIDER_BASE_URL = model.url;
    this.onCleanUp(() => model.close());
    return model;
  }

  switchInspectorOff() {
    mkdirSync(this.goalHome, { recursive: true, mode: 0o700 });
    this.write(join(this.goalHome, "config.yml"), "inspector: never\n");
  }

  /** Runs the built `goalctl`. Like `run`, it never rejects: look at `exitCode`. */
  goalctl(args: string[], options: RunOptions = {}) {
    return this.run(process.execPath, [GOALCTL, ...args], options);
  }

  runCopilot(args: string[], options: RunOptions = {}) {
    return this.run(this.copilot.command, [...this.copilot.args, ...args], options);
  }

  run(command: string, args: string[], options: RunOptions = {}) {
    const env = { ...this.env, ...options.env };
    const child = execa(command, args, { cwd: this.dir, input: "", ...options, env, extendEnv: false, reject: false });
    this.onCleanUp(async () => {
      child.kill();
      await child;
    });
    return child;
  }

  /** Runs `cleanUp` when the test ends, latest first, before the folders are removed. */
  onCleanUp(cleanUp: () => unknown) {
    this.#cleanUps.unshift(cleanUp);
  }

  async #dispose() {
    for (const cleanUp of this.#cleanUps) await cleanUp();
    await rm(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
