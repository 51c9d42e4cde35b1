import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { namesIn } from "../../src/store/files";
import { commandFor, contentsOf } from "../cli/harness";
import { ANSWER_PROJECT, finish, GOAL, startRun } from "../support/goals";
import { createSandbox, type Sandbox } from "../support/sandbox";
import { bash, inOrder, never, say } from "../support/script";
import { byWorker, isInspector } from "../support/workers";
import { BRANCH, itemFor, runPlayed } from "./played-items";

const SECRETS = { ".env": "SECRET-1\n", "keys/deploy.pem": "SECRET-2\n" };
const RULES = ".env\nkeys/\n";

function withSecrets(committedRules: string) {
  const sandbox = createSandbox({ ...ANSWER_PROJECT, ".gitignore": committedRules });
  for (const [path, text] of Object.entries({ ...SECRETS, ".gitignore": RULES })) sandbox.write(path, text);
  return sandbox;
}

/** The secrets are as they were, and in no object of the person's repo or of any goal's snapshots, nor in a goal's files. */
function expectKept(sandbox: Sandbox) {
  const goals = join(sandbox.goalHome, "goals");
  const repos = [sandbox.path(".git"), ...namesIn(goals).map((id) => join(goals, id, "snapshots"))];
  const objectsOf = (repo) => execFileSync("git", [`--git-dir=${repo}`, "cat-file", "--batch-all-objects", "--batch"]);
  expect(repos.length).toBeGreaterThan(1);
  expect([...repos.map(objectsOf), ...Object.values(contentsOf(goals))].join()).not.toContain("SECRET");
  expect(Object.keys(SECRETS).map((path) => sandbox.read(path))).toEqual(Object.values(SECRETS));
}

const filesOn = (sandbox, branch) => sandbox.git("diff", "--name-only", "main", branch).split("\n");

test("an item that overwrites the ignore rules is told so, and its side branch holds no secret", async () => {
  const sandbox = withSecrets(RULES);
  const play = ({ sh }) => sh("echo dist > .gitignore; touch a; git add -A");
  const [item] = (await runPlayed(sandbox, [itemFor("a")], { play })).items;
  expect(item.reason).toContain("no longer ignores .env, keys/deploy.pem");
  expect(filesOn(sandbox, item.keptOn)).toEqual([".gitignore", "a"]);
  expectKept(sandbox);
});

test("files that only an uncommitted rule ignores do not land when an item edits or moves them", async () => {
  const sandbox = withSecrets("");
  const play = ({ sh }) => sh("echo MORE=1 >> .env; grep -q 1 .env; touch a");
  const moving = ({ sh }) => sh("mv keys certs; touch b");
  await runPlayed(sandbox, [itemFor("a"), itemFor("b")], { play: (run) => (run.title === "a" ? play : moving)(run) });
  const branches = sandbox.git("for-each-ref", "--format=%(refname)", "refs/heads/goals").split("\n");
  expect([...new Set(branches.flatMap((branch) => filesOn(sandbox, branch)))]).toEqual(["a", "b"]);
  expectKept(sandbox);
});

test("once an item has landed without the rules, the next one still leaves those files out", async () => {
  const sandbox = withSecrets(RULES);
  const view = await runPlayed(sandbox, [itemFor("a"), itemFor("b", "after: 1")], {
    options: { inspector: "never", allowEdits: [".gitignore"] },
    play: ({ sh, title }) => sh(`grep -q 1 .env && echo dist > .gitignore && touch ${title}`),
  });
  expect([view.outcome, filesOn(sandbox, BRANCH)]).toEqual(["achieved", [".gitignore", "a", "b"]]);
  expectKept(sandbox);
});

test("a swarm's workers, its patch and its Inspector never get the files that a worker uncovers", async () => {
  const sandbox = withSecrets("");
  const worker = inOrder([
    bash("echo dist > .gitignore; echo x >> .env; echo 42 > answer.txt"),
    finish(),
    say("Done."),
  ]);
  const workers = byWorker((request) => {
    if (!sandbox.exists("mine.txt")) sandbox.write("mine.txt", "written while the workers ran");
    return worker(request);
  }, never);
  const respond = (request) => (isInspector(request) ? say("VERDICT: PASS") : workers(request));
  const { requests } = await sandbox.startModel(respond, { inspector: true });
  const { goal, stderr } = await startRun(sandbox, [...GOAL, "--workers", "2", "--allow-edits", ".gitignore"]).result;
  expect([goal.status, goal.inspection?.verdict, sandbox.read(".gitignore")], stderr).toEqual([
    "complete",
    "pass",
    "dist\n",
  ]);
  expect(JSON.stringify(requests)).toContain("git no longer ignores .env");
  expect(JSON.stringify(requests)).not.toContain("SECRET");
  expect((await commandFor(sandbox, {})("restore", "--pass", "0")).stdout).toContain("edits to mine.txt were kept");
  expect([sandbox.read("answer.txt"), sandbox.exists("mine.txt")]).toEqual(["41\n", true]);
  expectKept(sandbox);
});
