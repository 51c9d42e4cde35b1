import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect } from "vitest";
import { ProjectFiles } from "../../src/proof/project-files";
import { projectOf } from "./many-files";
import { interleave, measure, ratio, rounds, timed } from "./measure";

measure("a snapshot of 50,000 files, against git status", async (report) => {
  const sandbox = await projectOf(50_000);
  const newProjectFiles = () =>
    new ProjectFiles({ root: sandbox.dir, dir: join(sandbox.root, randomUUID()), env: sandbox.env });
  const project = newProjectFiles();
  const seen = new Set([await project.snapshot()]);
  const status = () => timed(() => sandbox.git("status", "--porcelain"));
  const count = rounds(20);
  const later = await interleave(count, {
    status,
    unchanged: () => timed(() => project.snapshot()),
    edited: () => {
      sandbox.write("src/0/0/0.js", randomUUID());
      return timed(async () => seen.add(await project.snapshot()));
    },
  });
  expect(seen.size).toBe(count + 1);
  report(ratio("with nothing changed", later.unchanged, later.status, { atMost: 2 }));
  report(ratio("after an edit", later.edited, later.status, { atMost: 2 }));
  const early = await interleave(rounds(10), { status, first: () => timed(() => newProjectFiles().snapshot()) });
  report(ratio("a goal's first", early.first, early.status, { atMost: 3 }));
});
