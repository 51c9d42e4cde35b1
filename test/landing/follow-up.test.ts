import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { localEngine } from "../../src/integrations/requests/dispatch";
import { CLAIM, project } from "../cli/harness";

test("a complete goal goes back as a follow-up, and one commit holds and describes the whole change", async () => {
  const { sandbox, person, open, fix, goal, journal } = project();
  const first = await open("--inspector", "never", "--max-credits", "5");
  const { spending } = await localEngine(sandbox.goalHome, first.id, sandbox.env);
  spending.add({ key: "call", credits: 4, tokens: 1, source: "interview" });
  fix();
  await person("finish", ...CLAIM);
  const stored = readFileSync(journal(first.id), "utf8");
  sandbox.write("mine.txt", "Written after the goal.\n");

  expect((await person("reject", " ")).stderr).toContain("Give a note");
  expect((await person("reject", "Nearly; add a README")).stdout).toMatch(/stays complete.*follows it up/);
  const second = await goal();
  expect(second).toMatchObject({ follows: first.id, status: "active", credits: 0, settings: first.settings });
  expect(second.steering.at(-1)).toMatchObject({ kind: "rejected", text: "Nearly; add a README" });
  sandbox.write("README.md", "# Answer\n");
  await person("finish", "--summary", "Added the README section, as asked");
  expect(await goal()).toMatchObject({ id: second.id, status: "complete", basis: "proved" });

  expect(await person.json("commit")).toMatchObject({ files: ["answer.txt", "README.md"], leftOut: ["mine.txt"] });
  expect(sandbox.git("log", "-1", "--format=%b")).toContain("> Set the answer to 42. Added the README section");
  expect(readFileSync(journal(first.id), "utf8")).toBe(stored);

  // What is committed already stays so, although the next follow-up changes the same line again.
  await person("reject", "A better title");
  sandbox.write("README.md", "# The answer\n");
  await person("finish", "--summary", "Gave the README a better title");
  expect(await person.json("commit")).toMatchObject({ files: ["README.md"] });
});
