// Runs a workflow's steps on this machine, as far as our workflows use GitHub Actions.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { defaultLoadersSync } from "cosmiconfig";
import type { Sandbox } from "../../support/sandbox";

export const parseYaml = (text: string) => defaultLoadersSync[".yaml"]("workflow.yml", text);

const GH = fileURLToPath(new URL("fixtures/gh.cjs", import.meta.url));
const NPM = `#!/bin/sh
case $1 in test | run) PATH=\${PATH#*stand-ins:} exec npm "$@" ;; esac
echo "npm $*"
`;
const SHELLS = { bash: ["bash", "--noprofile", "--norc", "-eo", "pipefail"], "node {0}": [process.execPath] };

export class Runner {
  readonly artifacts: string;
  readonly hub: string;
  /** The repository that jobs check out, and push to. */
  origin = ".";
  event = {};
  secrets: Record<string, string> = {};
  readonly #bin: string;

  constructor(
    readonly sandbox: Sandbox,
    readonly workflow,
  ) {
    this.artifacts = join(sandbox.root, "artifacts");
    this.hub = join(sandbox.root, "hub.json");
    this.#bin = join(sandbox.root, "stand-ins");
    mkdirSync(this.#bin);
    mkdirSync(this.artifacts);
    writeFileSync(this.hub, JSON.stringify({ issues: [], labels: [] }));
    writeFileSync(join(this.#bin, "gh"), `#!/bin/sh\nexec "${process.execPath}" "${GH}" "$@"\n`, { mode: 0o755 });
    // The sandbox has goalctl and Copilot already, so this only shows what would be installed.
    writeFileSync(join(this.#bin, "npm"), NPM, { mode: 0o755 });
  }

  get issues() {
    return JSON.parse(readFileSync(this.hub, "utf8")).issues;
  }

  async job(name: string, matrix = {}) {
    const job = this.workflow.jobs[name];
    const temp = mkdtempSync(join(this.sandbox.root, "runner-"));
    const cwd = join(temp, "workspace");
    mkdirSync(cwd);
    const files = Object.fromEntries(
      ["PATH", "ENV", "OUTPUT", "STEP_SUMMARY"].map((key) => [`GITHUB_${key}`, join(temp, key)]),
    );
    const steps = Object.fromEntries(job.steps.map(({ id }) => [id, { outcome: "skipped", outputs: {} }]));
    const github = { token: "stand-in", repository: "owner/repo", ref_name: "main", run_id: 7, run_attempt: 1 };
    const context = {
      steps,
      matrix,
      github: { ...github, event: this.event },
      vars: { GOAL_SHELL_SOURCE: "" },
      secrets: new Proxy(this.secrets, { get: (set, name: string) => set[name] ?? "" }),
      runner: { temp },
      always: () => true,
    };
    const evaluate = (code: string) => runInNewContext(code, context);
    const expand = (values = {}) =>
      Object.fromEntries(
        Object.entries(values).map(([key, value]) => [
          key,
          String(value).replace(/\$\{\{(.*?)\}\}/g, (_, code) => evaluate(code)),
        ]),
      );
    const read = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : "");
    const pairs = (path: string) =>
      Object.fromEntries(
        read(path)
          .split("\n")
          .filter(Boolean)
          .map((line) => line.split("=")),
      );

    let [ok, log] = [true, ""];
    for (const step of job.steps) {
      if (!(ok || step.if?.includes("always()")) || !evaluate(step.if ?? "true")) continue;
      if (step.uses) {
        this.#use(step.uses.split("@")[0], expand(step.with), cwd);
        continue;
      }
      writeFileSync(join(temp, "script"), expand({ run: step.run }).run);
      const [shell, ...args] = SHELLS[step.shell ?? "bash"];
      const base = {
        ...files,
        RUNNER_TEMP: temp,
        GITHUB_ACTIONS: "true",
        HUB: this.hub,
        GITHUB_SERVER_URL: "https://github.example",
        GITHUB_RUN_ID: "7",
      };
      const PATH = [this.#bin, this.sandbox.env.PATH].join(delimiter);
      const env = {
        ...base,
        PATH,
        ...pairs(files.GITHUB_ENV),
        ...expand(this.workflow.env),
        ...expand(job.env),
        ...expand(step.env),
      };
      const result = await this.sandbox.run(shell, [...args, join(temp, "script")], { cwd, env });
      log += `${result.stdout}\n${result.stderr}\n`;
      steps[step.id] = { outcome: result.failed ? "failure" : "success", outputs: pairs(files.GITHUB_OUTPUT) };
      ok &&= !result.failed || step["continue-on-error"] === true;
    }
    return { ok, log, cwd, summary: read(files.GITHUB_STEP_SUMMARY) };
  }

  #use(action: string, { name, path, "merge-multiple": merges }, cwd: string) {
    if (action === "actions/checkout") this.sandbox.git("clone", "--quiet", "--depth=1", this.origin, cwd);
    if (action === "actions/upload-artifact") cpSync(path, join(this.artifacts, name), { recursive: true });
    if (action !== "actions/download-artifact") return;
    const all = readdirSync(this.artifacts);
    for (const each of merges ? all : []) cpSync(join(this.artifacts, each), path, { recursive: true });
    if (merges) return;
    cpSync(join(this.artifacts, name ?? (all.length === 1 ? all[0] : "")), resolve(cwd, path), { recursive: true });
  }
}
