import { expect, test } from "vitest";
import { discoverCommitStyle, discoverConventions } from "../../src/checks/conventions";
import { createSandbox } from "../support/sandbox";

test("rules, guidelines, gates and the commit convention are named, not quoted", async () => {
  const box = createSandbox({
    "AGENTS.md": "Never use tabs.",
    "CONSTITUTION.md": "Be kind.",
    ".agents/guidelines/git-commit.md": "We use Conventional Commits.",
    ".github/guidelines/ui/colours.md": "Blue.",
    justfile: "preflight:\n  true\n",
    "package.json": JSON.stringify({ scripts: { test: "node --test", lint: "biome check" } }),
  });
  expect(await discoverConventions(box.dir, box.env)).toEqual([
    "Follow the project's rules in AGENTS.md, CONSTITUTION.md.",
    "Follow the guidelines that apply: .agents/guidelines/git-commit.md, .github/guidelines/ui/colours.md.",
    "The project's quality gates are `just preflight`, `npm test`, `npm run lint`.",
    "Commit titles are conventional commits, `type(scope): what changed` (see .agents/guidelines/git-commit.md).",
  ]);
});

test("a folder with no rules, and one that is not there, have no conventions", async () => {
  const box = createSandbox({ "AGENTS.md/note": "a folder" }, { git: false });
  expect(await discoverConventions(box.dir, box.env)).toEqual([]);
  expect(await discoverConventions(box.path("missing"), box.env)).toEqual([]);
});

test("a package of a monorepo gets the rules at the top too", async () => {
  const box = createSandbox({ "AGENTS.md": "", "commitlint.config.js": "", "apps/web/AGENTS.md": "" });
  expect(await discoverConventions(box.path("apps/web"), box.env)).toEqual([
    "Follow the project's rules in AGENTS.md, ../../AGENTS.md.",
    expect.stringContaining("(see ../../commitlint.config.js)"),
  ]);
});

test.each([
  [["feat(ui): add a button", "fix: mend it", "docs: say so"], "conventional", false],
  [["parser: Read CRLF", "net/http: Retry", "cli: Add a flag"], "area", true],
  [["Add a button", "Mend it", "feat(x): [B] one", "chore(x): [I] two", "feat(x): [B] three"], "plain", true],
])("the history %j shows the %s form", async (titles, form, capitalised) => {
  const box = createSandbox();
  for (const title of titles) box.commit(title);
  expect(await discoverCommitStyle(box.dir, box.env)).toEqual({ form, capitalised, source: "git log" });
});
