import { execaSync } from "execa";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseInstallSource } from "../../../src/integrations/workflow/install-source";
import { planWorkflow } from "../../../src/integrations/workflow/plan-workflow";
import { renderWorkflow } from "../../../src/integrations/workflow/render-workflow";
import { createSandbox } from "../../support/sandbox";
import { parseYaml } from "./runner";

const BASE = { goals: [{ objective: "Fix it" }], options: {}, copilotArgs: [], source: null, folder: ".", setUp: [] };
const TRIAGE = { triage: true, goals: [], options: { check: ["npm test"] } };
const render = (request = {}) => renderWorkflow(planWorkflow({ ...BASE, ...request }));
const runStep = (workflow) => workflow.jobs.goal.steps.find(({ id }) => id === "goal");
const argumentsOf = (workflow) => JSON.parse(runStep(workflow).env.GOAL_ARGUMENTS);
const hasActionlint = !execaSync("actionlint", ["--version"], { reject: false }).failed;

describe.skipIf(!hasActionlint)("actionlint (skipped where it is not on PATH)", () => {
  const lint = (input: string, ...args: string[]) => execaSync("actionlint", [...args, "-"], { input, reject: false });

  test.each([
    ["on demand", {}],
    [
      "on a schedule",
      { schedule: "*/30 9-17 * JAN-jun mon-fri", source: "./tools/goal-shell.tgz", setUp: ["npm ci", "make"] },
    ],
    [
      "with a matrix",
      { runners: "3", goals: [{ objective: `\${{ github.event.x }} "$(id)"\n: #` }, { file: "a.md" }] },
    ],
    ["for the triage", TRIAGE],
    ["with hidden checks", { options: { hiddenCheck: ["one", "two"] } }],
  ])("accepts a workflow %s", (_, request) => {
    expect(lint(render(request))).toMatchObject({ stdout: "", exitCode: 0 });
  });

  test("accepts the built-in token, apart from a permission that is newer than it", () => {
    const text = render({ auth: "github-token" });
    expect(parseYaml(text).jobs.goal.permissions).toEqual({ contents: "read", "copilot-requests": "write" });
    expect(lint(text, "-ignore", 'unknown permission scope "copilot-requests"')).toMatchObject({
      stdout: "",
      exitCode: 0,
    });
  });

  test("would notice a fault", () => {
    expect(lint(render().replace("steps.goal.outcome", "steps.gaol.outcome")).stdout).toContain("gaol");
  });
});

test("whatever the person writes comes back whole, and changes nothing else in the workflow", () => {
  const pieces = [
    "${{",
    "}}",
    "{{goals}}",
    "$&",
    "\n",
    "\r",
    "'",
    '"',
    "\\",
    ": ",
    " #",
    "\u2028",
    "\x85",
    "\x1b",
    "😀",
    "`id`",
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => `x${parts.join("")}`);
  const withoutArguments = (workflow) => {
    runStep(workflow).env.GOAL_ARGUMENTS = "";
    return workflow;
  };
  const plain = withoutArguments(parseYaml(render()));
  fc.assert(
    fc.property(texts, texts, (objective, text) => {
      const workflow = parseYaml(render({ goals: [{ objective }], options: { check: [text] }, copilotArgs: [text] }));
      expect(runStep(workflow).env.GOAL_ARGUMENTS).not.toContain("${{");
      expect(argumentsOf(workflow)[0]).toEqual(expect.arrayContaining([objective, `--check=${text}`, text]));
      expect(withoutArguments(workflow)).toEqual(plain);
    }),
    { seed: 6, numRuns: 100 },
  );
});

test("no script holds an expression or the person's words, and only the job with no model may write", () => {
  const { permissions, jobs } = parseYaml(
    render({
      ...TRIAGE,
      options: { check: ["MINE"] },
      setUp: ["MINE"],
      label: "MINE",
      folder: "MINE",
      source: "./MINE.tgz",
    }),
  );
  const scripts = Object.values(jobs).flatMap(({ steps }) => steps.map(({ run }) => run ?? ""));
  expect(scripts.join("\n")).not.toMatch(/MINE|\$\{\{/);
  expect([permissions, jobs.triage.permissions, jobs.issue.permissions]).toEqual([
    {},
    { contents: "read" },
    { issues: "write" },
  ]);
  expect(JSON.stringify(jobs.issue)).not.toMatch(/checkout|COPILOT|goalctl/);
});

test("there are always caps, runners share the credits, and the job outlasts the goal", () => {
  const plain = parseYaml(render());
  expect(argumentsOf(plain)[0]).toEqual(
    expect.arrayContaining(["--max-credits=100", "--max-time=1h", "--confine=off"]),
  );
  expect([plain.jobs.goal["timeout-minutes"], plain.on]).toEqual([80, { workflow_dispatch: null }]);
  expect(argumentsOf(parseYaml(render({ runners: "4", options: { maxCredits: 50 } })))[0]).toContain(
    "--max-credits=12.5",
  );
});

test.each([
  [{ schedule: "every night" }, /--schedule is "every night"; expected hourly/],
  [{ schedule: "0 24 * * *" }, /hour from 0 to 23/],
  [{ schedule: "0 2 * * someday" }, /day of the week/],
  [{ schedule: "* * * * *" }, /every 5 minutes/],
  [{ name: "../x" }, /--name is/],
  [{ runners: "0" }, /from 1 to 256/],
  [{ options: { maxTime: 8 * 3_600_000 } }, /at most 5h40m/],
  [{ options: { maxCredits: null } }, /needs a credit cap/],
  [{ setUp: [`echo \${{ secrets.X }}`] }, /--setup is .* as an expression/],
  [{ ...TRIAGE, options: {} }, /needs one --check/],
  [{ ...TRIAGE, label: "a,b" }, /--label is/],
])("%j is refused", (request, message) => {
  expect(() => render(request)).toThrow(message);
});

test("goal-shell is never installed by its bare name, nor from where a runner cannot reach", () => {
  const { dir, root } = createSandbox({ "tools/gs.tgz": "", "../outside.tgz": "" }, { git: false });
  expect(parseInstallSource("tools/gs.tgz", dir, dir)).toBe("./tools/gs.tgz");
  expect(parseInstallSource("github:me/goal-shell#abc", dir, dir)).toBe("github:me/goal-shell#abc");
  for (const bad of [
    "goal-shell",
    "goal-shell@1.0.0",
    "-g",
    "gone.tgz",
    `${root}/outside.tgz`,
    "https://me:pw@example.com/a.tgz",
  ]) {
    expect(() => parseInstallSource(bad, dir, dir), bad).toThrow(/--install/);
  }
});

test("--write never replaces a file that differs, unless forced", async () => {
  const box = createSandbox({ "app/x": "" });
  const write = (...args: string[]) => box.goalctl(["workflow", "--write", ...args], { cwd: box.path("app") });
  expect((await write("One")).stderr).toMatch(/no permission to edit[\s\S]*GOAL_SHELL_SOURCE/);
  expect(await write("Two")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--force") });
  expect(box.read(".github/workflows/goal.yml")).toContain('"One"');
  await write("Two", "--force");
  const workflow = parseYaml(box.read(".github/workflows/goal.yml"));
  expect([workflow.jobs.goal.env.GOAL_FOLDER, argumentsOf(workflow)[0][0]]).toEqual(["app", "Two"]);
});

test("with no objective, the workflow is for the folder's goal", async () => {
  const box = createSandbox();
  expect((await box.goalctl(["workflow"])).exitCode).toBe(2);
  await box.goalctl(["open", "Tidy up", "--check", "false", "--require", "No mess"]);
  const [words] = argumentsOf(parseYaml((await box.goalctl(["workflow"])).stdout));
  expect(words.slice(0, 4)).toEqual(["Tidy up", "--check=false", "--confine=off", "--require=No mess"]);
});
