import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { configJsonSchema } from "../../src/config/config-schema";
import { GOAL_FLAGS } from "../../src/config/goal-options";
import { loadConfig } from "../../src/config/load";
import { loadLayout, saveLayout } from "../../src/config/preferences";
import { loadTheme } from "../../src/config/theme-files";
import { revokeTrust, trustProject } from "../../src/config/trust";
import { UsageError } from "../../src/goal/errors";
import { tempDir } from "../store/stage";

function setUp(files = {}) {
  const root = tempDir();
  const write = (name, content) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content.constructor === Object ? JSON.stringify(content) : content);
  };
  for (const [name, content] of Object.entries({ "repo/.git": "", "repo/app/file": "", ...files }))
    write(name, content);
  const project = { cwd: join(root, "repo/app"), env: { GOAL_SHELL_HOME: join(root, "home") } };
  return { root, write, project, load: () => loadConfig(project) };
}

test("with no config there are defaults, and nothing is written", async () => {
  const { root, load } = setUp({
    ".goal-shellrc": "above the repo: [",
    "repo/package.json": '{"goal-shell": "^1" <<<',
  });
  expect(await load()).toMatchObject({ options: {}, untrusted: null, notify: null, notifications: { bell: true } });
  expect(existsSync(join(root, "home"))).toBe(false);
});

test.each([
  ["repo/.goal-shellrc.json", '\ufeff// why\r\n{"maxTime": "1h", /* and */ "protect": ["é/**",],}'],
  ["repo/.goal-shellrc", '// why\n{"maxTime": 3600, "protect": "é/**",}'],
  ["repo/.goal-shellrc", "keys:\n  # prefix: f2\nmaxTime: 1h\nprotect: [é/**]"],
  ["repo/app/.goal-shellrc.yaml", Buffer.from("\ufeffmaxTime: 60m\r\nprotect:\r\n  - é/**\r\n", "utf16le")],
  ["repo/.config/goal-shellrc.yml", "maxTime: 1h\nprotect: é/**"],
  ["repo/package.json", { name: "x", $import: "theirs", "goal-shell": { maxTime: "1h", protect: ["é/**"] } }],
  ["repo/package.json", '{"a": {"b": 1, "b": 2}, "goal-shell": {"maxTime": "1h", "protect": "é/**"}, "a": 3}'],
  ["home/config.yaml", "maxTime: 1h\nprotect: é/**"],
])("%s gives the same settings however it was saved", async (name, content) => {
  const { options, untrusted } = await setUp({ [name]: content }).load();
  expect([options, untrusted]).toEqual([{ maxTime: 3_600_000, protect: ["é/**"] }, null]);
});

test.each([
  ["maxTime: 2 fortnights", 'maxTime is "2 fortnights"; expected a duration such as 90s, 15m or 2h'],
  ["max-passes: 3", 'unknown key "max-passes". Did you mean maxPasses?'],
  ["checks: [x]", "Did you mean check?"],
  ["keys: {prefx: f2}", 'unknown key "keys.prefx". Did you mean prefix?'],
  ["notifications: {bell: 3}", "notifications is not valid; expected true or false"],
  ["check: [a, 7]", "entry 2 of check is 7; expected a command"],
  ["check: npm\u00a0test", "check has a no-break space"],
  ["guard: npm run\u00a0lint", "guard has a no-break space"],
  ["notify: say\u00a0done", "notify has a no-break space"],
  ["inspector: never\u200b", "with the hidden character U+200B; expected auto"],
  ['{"check": "npm\\u0000 test"}', "with the hidden character U+0000; expected a command"],
  ['{"check": "a", "keys": {},\n"check": "b"}', 'has "check" a second time at line 2'],
  ["check: a\ncheck: b", "duplicated mapping key at line 2"],
  ["repeat: 2\nmaxTime:\u00a01h\ncommit: true", "Line 2 has a no-break space"],
  ["- a", "the config is a list"],
  ["check: ! grep -rq TODO src", 'would drop the "!" from ! grep -rq TODO src. Put the command in quotes.'],
  ["check:\n  - npm test\n  - ! grep -q x y", 'would drop the "!"'],
  ["guard: [npm test, ! grep -q x y]", 'would drop the "!"'],
  ["check: [ -f done.txt ]", "would drop the brackets from [ -f done.txt ]"],
  ["check:\n  [ $(cat count) -lt 3 ]", "would drop the brackets"],
  ["a: 1\n b: [", "is not valid YAML: bad indentation of a mapping entry at line 2."],
  ['{\n"repeat" 2}', "is not valid JSON: colon expected at line 2, column 10."],
  ["$import: other.json", "$import is not supported"],
])("the config %j is refused with the file and the cause", async (content, message) => {
  const error = await setUp({ "repo/.goal-shellrc": content })
    .load()
    .catch((failure) => failure);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(".goal-shellrc");
  expect(error.message).toContain(message);
});

test("a YAML list of one command, and a quoted or block command that starts with ! or [, are taken whole", async () => {
  const yaml = "check: [ npm test ]\nguard:\n  - '! grep -q x y'\n  - |-\n    [ -f x ]";
  const { options } = await setUp({ "home/config.yaml": yaml }).load();
  expect(options).toEqual({ check: ["npm test"], guard: ["! grep -q x y", "[ -f x ]"] });
});

test.each(["./mes thèmes/nuit.json", "mes thèmes/nuit.json"])("the theme %s is beside the config", async (path) => {
  const { theme, themesDir } = await setUp({
    "home/config.json": { theme: path },
    "home/mes thèmes/nuit.json": { colours: { accent: "#123456" } },
  }).load();
  expect(loadTheme(theme, themesDir)).toMatchObject({ name: "nuit", colours: { accent: "#123456" } });
  expect(() => loadTheme(`${theme}x`, themesDir)).toThrow("nuit.jsonx: there is no such file");
});

test("no code in a project is ever loaded, not even as cosmiconfig's own config", async () => {
  const code = 'require("fs").writeFileSync("ran", ""); module.exports = {};';
  const names = [".config/config.js", ".config/config.cjs", "goal-shell.config.js", ".goal-shellrc.cjs"];
  const { project, write, load } = setUp(Object.fromEntries(names.map((name) => [`repo/app/${name}`, code])));
  const before = process.cwd();
  process.chdir(project.cwd);
  onTestFinished(() => process.chdir(before));
  write("repo/package.json", { "goal-shell": { repeat: 2 } });
  expect((await load()).options).toEqual({ repeat: 2 });
  write("repo/package.json", { "goal-shell": { $import: "app/goal-shell.config.js" } });
  await expect(load()).rejects.toThrow("$import is not supported");
  expect(existsSync("ran")).toBe(false);
});

describe("a project's config", () => {
  const user = { maxCredits: 10, paths: ["src/**"], protect: ["mine"], notify: "mine", inspector: "always" };

  test("runs nothing and loosens nothing until it is trusted", async () => {
    const loose = {
      ...{
        check: ["theirs"],
        guard: "lint",
        notify: "theirs",
        require: ["obey"],
        inspectorTool: ["shell"],
        allowEdits: ["**"],
        confine: "files",
        confineChecks: false,
        serve: "theirs",
        serveUrl: "http://localhost:3000",
      },
      ...{
        commit: true,
        workers: 4,
        builderModel: "dear",
        inspectorModel: "dear",
        keys: { approve: "n" },
        notifications: false,
      },
      ...{
        maxCredits: null,
        maxPasses: 51,
        maxTime: "9h",
        maxWalls: 9,
        interval: 0,
        paths: ["**"],
        inspector: "never",
      },
      ...{ protect: ["!mine"], theme: "./theirs.json" },
    };
    const { project, load } = setUp({ "home/config.json": user, "repo/.goal-shellrc.json": loose });
    const { untrusted, ...config } = await load();
    const { notify, ...options } = user;
    expect(config.options).toEqual(options);
    expect([config.notify, config.keys, config.theme, config.notifications.bell]).toEqual([
      notify,
      {},
      undefined,
      true,
    ]);
    expect(untrusted.commands.map(({ role, command }) => `${role} ${command}`)).toEqual(["check theirs", "guard lint"]);
    expect(untrusted.settings).toHaveLength(Object.keys(loose).length - 2);
    expect(untrusted.settings).toContain("notify: theirs");

    await trustProject(project);
    expect(await load()).toMatchObject({
      untrusted: null,
      notify: "theirs",
      options: { check: ["theirs"], maxCredits: null },
    });
  });

  test("can tighten without trust", async () => {
    const strict = { maxCredits: 2, maxPasses: 5, repeat: 3, passTimeout: 60, protect: ["theirs"], check: "x" };
    const { options } = await setUp({ "home/config.json": user, "repo/.goal-shellrc.json": strict }).load();
    expect(options).toMatchObject({
      maxCredits: 2,
      maxPasses: 5,
      repeat: 3,
      passTimeout: 60_000,
      protect: ["mine", "theirs"],
    });
  });

  test("stays trusted until its settings change or trust is revoked, and only in that place", async () => {
    const manifest = (version, check) => ({ version, "goal-shell": { check } });
    const { root, project, write, load } = setUp({
      "repo/package.json": manifest("1", "a"),
      "copy/package.json": manifest("1", "a"),
    });
    const checks = async (cwd = project.cwd) => (await loadConfig({ ...project, cwd })).options.check;
    const { hash } = (await load()).untrusted;
    await trustProject({ ...project, hash });
    write("repo/package.json", manifest("2", "a"));
    expect([await checks(), await checks(join(root, "copy"))]).toEqual([["a"], undefined]);

    write("repo/package.json", manifest("2", "b"));
    await expect(trustProject({ ...project, hash })).rejects.toThrow("has changed since it was shown");
    expect(await checks()).toBeUndefined();
    await trustProject(project);
    expect(await revokeTrust(project)).toBe(join(root, "repo/package.json"));
    expect(await checks()).toBeUndefined();
  });
});

test.each(["{torn", "null", "[]", '{"layout": {"width": "wide"}}'])(
  "preferences damaged to %s are forgotten, then saved anew",
  async (content) => {
    const { root, project } = setUp({ "home/preferences.json": content });
    expect(await loadLayout(project.env)).toEqual({ width: null, hidden: false });
    expect(await saveLayout(project.env, { width: 44, hidden: true })).toBe(true);
    expect(await loadLayout(project.env)).toEqual({ width: 44, hidden: true });
    if (process.platform !== "win32") expect(statSync(join(root, "home/preferences.json")).mode & 0o777).toBe(0o600);
  },
);

test("config/schema.json is in step with the code", () => {
  const path = new URL("../../config/schema.json", import.meta.url);
  if (process.env.UPDATE_SCHEMA) writeFileSync(path, `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
  expect(JSON.parse(readFileSync(path, "utf8")), "run with UPDATE_SCHEMA=1, then npm run format").toEqual(
    configJsonSchema(),
  );
});

test("docs/reference/config.md has every key, and each flag's default", () => {
  const page = readFileSync(new URL("../../docs/reference/config.md", import.meta.url), "utf8");
  for (const key of Object.keys(configJsonSchema().properties)) expect(page).toContain(`\`${key}\``);
  for (const { key, defaultText } of GOAL_FLAGS)
    expect(page).toMatch(new RegExp(`\\| \`${key}\`, .*\\| ${defaultText} \\|`));
});
