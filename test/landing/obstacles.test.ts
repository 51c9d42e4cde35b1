import { expect, test } from "vitest";
import { CLAIM, project } from "../cli/harness";

test("a claim with conflict markers is refused, and a second one calls the person", async () => {
  const marked = "<<<<<<< HEAD\r\na\r\n=======\r\nb\r\n>>>>>>> theirs\r\n";
  const { sandbox, person, open, fix, goal } = project({ "sample.txt": marked });
  await open("--inspector", "never");
  fix();
  sandbox.write("sample.txt", `${marked}more\n`);
  sandbox.write("title.rst", "Heading\n=======\n");
  sandbox.write("CHANGELOG.md", marked);
  expect((await person("finish", ...CLAIM)).stderr).toContain("conflict markers are left in CHANGELOG.md. Resolve");
  await person("finish", ...CLAIM);
  expect(await goal()).toMatchObject({ status: "review", cause: "conflict-markers" });
});

test.each([
  ["the check reads", "data/rate.txt", "", "data/rate.txt (ignored by `data/` in .gitignore)"],
  ["only untested code loads", "lib/vat.js", 'require("./lib/vat");', "lib/vat.js (ignored by `lib/` in .gitignore)"],
])("work to be committed is sent back over an ignored file that %s", async (_, path, code, named) => {
  const { sandbox, person, goal } = project({ ".gitignore": "lib/\ndata/\n*.log\n", "main.js": "" });
  const check = code === "" ? "cat data/rate.txt || cat rate.txt" : "test -s main.js";
  await person("open", "Add the rate", "--check", check, "--commit", "--inspector", "never");
  sandbox.write("main.js", `${code}\n`);
  sandbox.write(path, "20\n");
  sandbox.write("notes.log", "Nothing needs this.\n");
  expect((await person("finish", ...CLAIM)).stderr).toContain(`the work needs ${named}, and no commit`);
  sandbox.write(".gitignore", "*.log\n");
  await person("finish", ...CLAIM);
  expect(await goal()).toMatchObject({ status: "complete" });
  expect(sandbox.git("ls-files", path, "notes.log")).toBe(path);
});

test.each(["the file is committed", "--force"])(
  "approved work that needs an ignored file is accepted only after %s",
  async (way) => {
    const { sandbox, person } = project({ ".gitignore": "lib/\n", "main.js": "" });
    await person("open", "Add the rate", "--check", "test -s main.js", "--commit", "--inspector", "never");
    sandbox.write("main.js", 'require("./lib/vat");\n');
    sandbox.write("lib/vat.js", "20\n");
    await person("finish", ...CLAIM);
    await person("finish", ...CLAIM);
    expect((await person("approve")).stderr).toContain("not accepted: the work needs lib/vat.js");
    expect([(await person("trail")).exitCode, sandbox.git("log", "--patch")]).toEqual([
      6,
      expect.not.stringContaining('"completed"'),
    ]);
    if (way !== "--force") {
      sandbox.git("add", "--force", "lib");
      sandbox.git("commit", "--quiet", "--message", "Add the rate");
    }
    expect(await person("trail", ...(way === "--force" ? [way] : []))).toMatchObject({ exitCode: 0 });
    expect(sandbox.git("show", "HEAD:.goals/add-the-rate/status.json")).toContain('"completed"');
  },
);
