import { expect, test } from "vitest";
import { ProjectFiles } from "../../src/proof/project-files";
import { BRANCH, itemFor, runPlayed } from "../backlog/played-items";
import { CLAIM, commandFor, project } from "../cli/harness";
import { COMMIT, env, settingsWith, workspace } from "../proof/workspace";
import { createSandbox } from "../support/sandbox";

const VALUE = "correcthorsebattery";
const KEY_LINE = "MC4CAQAwBQYDK2VwBCIEIq7Zk2mX9pL4vB8nR1tY6q7Zk2mX9pL4vB8nR1tY6abc";
const WITH_ENV = { ".gitignore": ".env\n", ".env": `\ufeff# Mine\r\nexport DB_PASSWORD="${VALUE}" # live\r\n` };
const allObjects = (gitDir: string) => `git --git-dir=${gitDir} cat-file --batch-all-objects --batch`;

test("no snapshot holds a secret that was copied or pasted, even for a process that cannot know it", async () => {
  const files = {
    ".gitignore": ".env\n*.pem\n*.p12\n.env.local\nlocal.json\n",
    ".env": `TOP_SECRET=${VALUE}-top\n`,
    "app/api/.env": `DB_PASSWORD=${VALUE}-db\n`,
    "app/key.pem": `-----BEGIN PRIVATE KEY-----\n${KEY_LINE}\n-----END PRIVATE KEY-----\n`,
    "app/local.json": `{ "db": { "apiKey": "${VALUE}-json" } }`,
    "app/.env.local": "PORT=3000\nDB_PASS=hunter2\n",
    "app/main.js": "start();\n",
  };
  const { root, dir, home, shell, read, newProjectFiles } = workspace(files, { root: "app" });
  shell("printf '\\377\\0store' > sign.p12");
  const project = new ProjectFiles({ root, dir, env: { ...env, GOAL_SHELL_HOME: home, CI_TOKEN: `${VALUE}-ci` } });
  const start = await project.snapshot();
  shell(
    `cp api/.env a; cp key.pem b; cp local.json c; cp ../.env d; cp .env.local e; cp sign.p12 f; echo hunter2 > g
    rm api/.env; echo 'use("${VALUE}-ci");' >> main.js`,
  );
  const end = await project.snapshot();
  expect((await project.filesWithSecrets(start, end)).map(({ path, added }) => `${path}: ${added.at(-1)}`)).toEqual([
    "a: DB_PASSWORD in api/.env",
    "b: key.pem",
    "c: apiKey in local.json",
    "d: TOP_SECRET in ../.env",
    "e: DB_PASS in .env.local",
    "f: sign.p12",
    "main.js: CI_TOKEN",
  ]);
  expect(String(await project.patch(start, end))).toContain('+use("[REDACTED]");');
  expect(await newProjectFiles().snapshot()).toBe(end);
  expect(shell(allObjects(`${dir}/snapshots`))).not.toMatch(new RegExp(`${VALUE}|${KEY_LINE}`));
  // Nothing may write the mask over the file.
  expect(await project.applyChanges(end, start)).toMatchObject({ applied: false });
  expect(read("main.js")).toContain(VALUE);
});

test("a .env that is made during the goal counts if git ignores it, and then only with its random values", async () => {
  const { project, shell } = workspace({ ".gitignore": ".env\n" });
  const start = await project.snapshot();
  shell(`printf 'API_KEY=q7Zk2mX9pL4vB8nR1tY6\\nJWT_SECRET=someplainwords\\n' > .env; cp .env copy
    grep JWT .env > .env.example; echo API_KEY=a1b2c3d4e5f6g7h8 > .env.test`);
  expect(await project.filesWithSecrets(start, await project.snapshot())).toEqual([
    { path: "copy", added: ["API_KEY in .env"], isUnmasked: false },
  ]);
});

test.each([
  ["a repo", COMMIT],
  ["a folder without git", "true"],
])("in %s, a value that the project held already is no secret", async (_, setUp) => {
  const { project, shell } = workspace({ ...WITH_ENV, "compose.yml": `name: ${VALUE}\n` }, { setUp });
  const check = settingsWith({ check: ["cat compose.yml"] });
  const { snapshot, runs } = await project.runChecks(check, { baseline: true });
  expect(runs[0].excerpt).toContain(VALUE);
  shell("cp compose.yml other.yml");
  expect(await project.filesWithSecrets(snapshot, await project.snapshot())).toEqual([]);
});

test("work that holds a secret is not completed, approved or put in a patch, unless the person calls it harmless", async () => {
  const secret = `${VALUE}-2`;
  const { sandbox, person, as, open, fix, goal, journal } = project({ ".gitignore": ".env\n" });
  sandbox.write(".env", `DB_PASSWORD=${secret}\n`);
  sandbox.write("mine.txt", `${secret}\n`);
  const { id } = await open("--inspector", "never", "--guard", "cut -d= -f2 .env", "--require", `Keep ${secret} out`);
  fix();
  sandbox.write("db.js", `connect("${secret}");\n`);
  sandbox.write("mine.txt", `${secret}\nmore\n`);
  sandbox.git("add", "db.js");
  sandbox.git("commit", "-qm", "The agent's own commit");
  const finish = () => person("finish", ...CLAIM, "--coverage", "R1: db.js reads the environment");
  const told = await finish();
  expect(told.stderr).toContain(
    "a real secret is in the work: db.js holds DB_PASSWORD in .env. The value is the user's",
  );
  await finish();
  expect(await goal()).toMatchObject({ status: "review", cause: "holds-secret" });
  expect((await person("approve")).stderr).toContain("This cannot be approved");
  const patch = await person("diff", "--patch");
  expect(patch.stdout).toContain('+connect("[REDACTED]");');
  expect(patch.stderr).toContain("mine.txt holds a secret, so the patch leaves it out");
  const shown = [told, patch, await person("log", "--checks"), await person("diff"), sandbox.read(journal(id))];
  expect(JSON.stringify(shown)).not.toContain(VALUE);

  await as({ GOAL_SHELL_HARMLESS: "DB_PASSWORD" })("approve");
  expect((await goal()).status).toBe("complete");
  expect((await as({ GOAL_SHELL_HARMLESS: "DB_PASSWORD" })("diff", "--patch")).stdout).toContain(`connect("${secret}`);
});

test("a secret that is gone from the files but stays in a commit of the agent's goes to review", async () => {
  const secret = `${VALUE}-4`;
  const { sandbox, person, open, fix, goal } = project({ ".gitignore": ".env\n" });
  sandbox.write(".env", `DB_PASSWORD=${secret}\n`);
  await open("--inspector", "never");
  fix();
  sandbox.write("db.js", `connect("${secret}");\n`);
  sandbox.commit("Connect");
  const commit = sandbox.git("rev-parse", "--short", "HEAD");
  sandbox.write("db.js", "connect(process.env.DB_PASSWORD);\n");
  sandbox.commit("Read the password from the environment");
  await person("finish", ...CLAIM);
  await person("finish", ...CLAIM);
  expect(await goal()).toMatchObject({
    cause: "holds-secret",
    reason: `Needs your review: a real secret is in the work: commit ${commit} holds DB_PASSWORD in .env.`,
  });

  sandbox.git("reset", "--soft", "HEAD~2");
  sandbox.commit("Connect");
  await person("resume");
  await person("finish", ...CLAIM);
  expect(await goal()).toMatchObject({ status: "complete", basis: "proved" });
});

test("an item that copies an ignored secret does not land, and its side branch has only the mask", async () => {
  const sandbox = createSandbox({ ".gitignore": ".env\n", ".env": WITH_ENV[".env"].replace(VALUE, `${VALUE}-3`) });
  const view = await runPlayed(sandbox, itemFor("a"), { play: ({ sh }) => sh("touch a; cp .env env.bak") });
  expect(view.items[0].reason).toContain("env.bak holds DB_PASSWORD in .env");
  expect((await commandFor(sandbox, {})("approve", "1")).stderr).toContain("This cannot be approved");
  expect(sandbox.git("ls-tree", "--name-only", BRANCH)).toBe(".gitignore");
  const objects = sandbox.git("cat-file", "--batch-all-objects", "--batch");
  expect(objects).toContain('DB_PASSWORD="[REDACTED]"');
  expect(objects).not.toContain(VALUE);
});

test("the work may hold a stock password, a committed example's value, a public key and a certificate", async () => {
  const shared = "SESSION_SECRET=k3j4h5g6f7d8s9a0q1w2\n";
  const open = [
    "DB_PASSWORD=postgres\nDATABASE_URL=postgres://postgres:postgres@localhost/app",
    "STRIPE_KEY=pk_live_51Hq7Zk2mX9pL4vB8nR1tY6",
    `JWT_VERIFY_KEY="-----BEGIN PUBLIC KEY-----\n${"z9Y8x7W6".repeat(8)}\n-----END PUBLIC KEY-----"`,
    `DB_CA="-----BEGIN CERTIFICATE-----\\n${"m1N2b3V4".repeat(8)}\\n-----END CERTIFICATE-----"`,
  ].join("\n");
  const { project, shell } = workspace({
    ".gitignore": ".env\n*.key\n",
    ".env.example": shared,
    ".env": `${shared}${open}\n`,
    "vapid-public.key": "B1c2D3e4F5g6H7i8J9k0\n",
  });
  const start = await project.snapshot();
  shell("cp .env settings; cp vapid-public.key vapid.txt");
  expect(await project.filesWithSecrets(start, await project.snapshot())).toEqual([]);
});
