import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { EXIT_CODES } from "../../src/cli/output";
import { VERBS } from "../../src/cli/verb-table";
import { GOAL_FLAGS } from "../../src/config/goal-flags";
import { DEFAULT_BINDINGS } from "../../src/config/keys";
import { audit } from "../../src/goal/audit";
import { STOP_CAUSES } from "../../src/goal/causes";
import { SIZE_LIMITS } from "../../src/goal/limits";
import { project } from "../cli/harness";
import { REPOSITORY } from "../support/copilot-cache";
import { goalAfter } from "../support/journal-events";
import { PAGES, read } from "./pages";

const manual = PAGES.map(read).join("\n");
const absent = (names: string[], text: string) =>
  names.filter((name) => !new RegExp(`(?<![\\w-])${name}(?![\\w-])`).test(text));
const verbFlags = VERBS.flatMap(({ flags = [] }) => flags.flatMap(({ names }) => names));

test("the table of goal settings is the code's: each key with its flag, default and meaning", () => {
  const page = "docs/reference/config.md";
  const rows = GOAL_FLAGS.map(({ flag, key, valueName, repeatable, defaultText, description }) => {
    const usage = `${flag}${valueName === null ? "" : ` ${valueName}`}${repeatable ? "…" : ""}`;
    const cells = [`\`${key}\`, \`${usage}\``, defaultText, description];
    return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`;
  }).join("");
  const table = /(?<=\| Default \| Meaning \|\n[-|]+\n)(?:\|.*\n)*/;
  if (process.env.UPDATE_DOCS)
    writeFileSync(
      join(REPOSITORY, page),
      read(page).replace(table, () => rows),
    );
  expect(read(page).match(table)?.[0], "run with UPDATE_DOCS=1").toBe(rows);
});

test("every cause of a stop has a row that says what to do, and no row names another", () => {
  const cells = read("docs/guides/it-stopped.md").match(/^\| `(?!cause`)[^|]*/gm) ?? [];
  const named = cells.flatMap((cell) => cell.match(/[a-z-]+/g));
  expect(named.sort()).toEqual([...STOP_CAUSES].sort());
});

test("every outcome is beside its exit code", () => {
  for (const [outcome, code] of Object.entries(EXIT_CODES))
    expect(read("docs/reference/commands.md")).toContain(`| ${code} | \`${outcome}\``);
});

test("the JSON reference names every field of a goal, and no field that it lacks", async () => {
  const { open, person } = project();
  const fields = Object.keys(await open());
  const page = read("docs/reference/json.md");
  const named = (page.split("## A goal")[1].match(/^\| `[^|]*/gm) ?? []).flatMap((cell) => cell.match(/\w+/g) ?? []);
  const reported = read("docs/reference/agent.md").split("## Reporting")[1].split("\n## ")[0];
  expect(named.filter((name) => !fields.includes(name))).toEqual([]);
  expect(fields.filter((name) => !`${page}${reported}`.includes(`\`${name}\``))).toEqual([]);
  for (const verb of ["status", "list", "log", "diff", "prune"]) {
    const row = page.split("\n").find((line) => line.startsWith(`| \`${verb}\``)) ?? "";
    const { stdout } = await person(verb, "--json");
    expect(absent(Object.keys(JSON.parse(stdout)), row), verb).toEqual([]);
  }
});

test("every verb, every flag of a verb and every config key is in the manual", () => {
  expect(
    absent(
      VERBS.map(({ name }) => `\`${name}`),
      read("docs/reference/commands.md"),
    ),
  ).toEqual([]);
  expect(absent(verbFlags, manual)).toEqual([]);
  const keys = Object.keys(JSON.parse(read("config/schema.json")).properties);
  expect(keys.filter((key) => !read("docs/reference/config.md").includes(`\`${key}\``))).toEqual([]);
});

test("every key is in the shell's page, on one row with the action that rebinds it", () => {
  const rows = read("docs/reference/shell.md").split("\n");
  const bindings = Object.entries({
    ...DEFAULT_BINDINGS.actions,
    ...DEFAULT_BINDINGS.views,
    ...DEFAULT_BINDINGS.forms,
  });
  const undocumented = bindings.filter(
    ([action, [key]]) => !rows.some((row) => row.includes(`\`${action}\``) && row.includes(`\`${key}\``)),
  );
  expect(undocumented).toEqual([]);
});

test("every flag that the manual's examples give to our commands exists", () => {
  const ours = [...verbFlags, ...GOAL_FLAGS.map(({ flag }) => flag), "--goal", "--demo", "--theme", "--json", "--help"];
  const examples = [...manual.matchAll(/(?:^|`|\$ )goalctl [^\n`]*/gm)].map(([line]) =>
    line.replace(/"[^"]*"|'[^']*'| -- .*| #.*/g, ""),
  );
  const used = examples.flatMap((line) => line.match(/(?<= )--[\w-]+/g) ?? []);
  expect(used.length).toBeGreaterThan(10);
  expect(used.filter((flag) => !ours.includes(flag) && !["--version", "--self-test"].includes(flag))).toEqual([]);
});

test("the audit's lines and the size limits are those in the manual", () => {
  const lines = audit(goalAfter({})).findings.map(({ line }) => line);
  expect(lines.filter((line) => !read("docs/proof.md").includes(`| \`${line}\` |`))).toEqual([]);
  const { message, ...counts } = SIZE_LIMITS;
  const figures = [...Object.values(counts).map((limit) => limit.toLocaleString("en")), `${message / 2 ** 20} MiB`];
  expect(absent(figures, read("docs/security.md"))).toEqual([]);
});

test("every link within the manual leads somewhere, and the README lists every page", () => {
  const anchorsOf = (text: string) =>
    [...text.matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path === "" ? page : join(dirname(page), path);
      const works =
        existsSync(join(REPOSITORY, target)) && (anchor === undefined || anchorsOf(read(target)).includes(anchor));
      return works ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});
