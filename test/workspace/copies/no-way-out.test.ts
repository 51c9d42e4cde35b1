// Plants links, full paths and large folders, then destroys all that a copy leads to, with nothing to confine it.
import fs from "node:fs";
import { dirname, join, relative } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isInside } from "../../../src/process/is-inside";
import { Copier } from "../../../src/workspace/copies/copier";
import { withSpareCopies } from "../../../src/workspace/copies/pool";
import { COMMIT } from "../../proof/workspace";
import { projectWith } from "./project";

/** Paths from the folder that holds the project and the home folder. The first two places are tracked. */
const PLACES = ["project", "project/src", "project/uploads", "project/node_modules/dep", "project/.venv/lib", "disk"];
const TARGETS = [...PLACES, ".", "home", "home/notes", "disk/file", "project/.git", "project/src/file", "missing"];
const FILES = {
  ".gitignore": "uploads\nnode_modules\n.venv\n.env*\n",
  ...Object.fromEntries([...PLACES, "home"].map((place) => [`../${place}/file`, "mine"])),
  "../home/notes": "mine",
  ".venv/pyvenv.cfg": "",
};

const link = fc.record({
  place: fc.constantFrom(...PLACES),
  target: fc.oneof(fc.constantFrom(...TARGETS), fc.constantFrom(...PLACES.map((place) => `${place}/link0`))),
  form: fc.constantFrom("relative", "full", "through another link", "up from another link"),
});
const planted = fc.record({
  links: fc.array(link, { minLength: 3, maxLength: 8 }),
  named: fc.subarray(PLACES.slice(0, -1), { minLength: 1 }),
  large: fc.subarray(["project/uploads", "disk", "home"]),
  kind: fc.constantFrom("snapshot", "commit"),
});

test("no link or full path leads out of a copy, and using it up harms nothing outside", async () => {
  const property = fc.asyncProperty(planted, async ({ links, named, large, kind }) => {
    const { home, root, sh, store, today, fingerprint } = projectWith(FILES, { setUp: "true" });
    fs.symlinkSync(home, join(home, "alias"));
    fs.symlinkSync(join(home, "disk"), join(root, "jump"));
    for (const [at, { place, target, form }] of links.entries()) {
      const texts = {
        relative: relative(join(home, place), join(home, target)) || ".",
        full: join(home, target),
        "through another link": join(home, "alias", target),
        "up from another link": `${relative(join(home, place), join(root, "jump"))}/../${target}`,
      };
      fs.symlinkSync(texts[form], join(home, place, `link${at}`));
    }
    fs.writeFileSync(join(root, ".env.local"), named.map((place) => `DIR=${join(home, place)}\n`).join(""));
    sh(COMMIT);
    const expectUntouched = fingerprint();
    for (const place of large) sh(`dd if=/dev/null of=${join(home, place, "large")} bs=1048576 seek=513`);

    const files = kind === "commit" ? { commit: "HEAD" } : await today();
    const copier = new Copier(store.project);
    const useUp = async ({ folder, root: copy }) => {
      expect(fs.readFileSync(join(copy, "node_modules/dep/file"), "utf8")).toBe("mine");
      const paths = fs.readFileSync(join(copy, ".env.local"), "utf8").match(/(?<=DIR="?)\/[^"\n]*/g) ?? [];
      expect(paths).toHaveLength(named.length);
      const ways = [...paths, ...below(folder)].map(destinationOf);
      expect(ways.filter((way) => !isInside(folder, way))).toEqual([]);
      for (const way of ways) if (fs.lstatSync(way, { throwIfNoEntry: false })?.isFile()) fs.writeFileSync(way, "lost");
    };
    await withSpareCopies(() => copier.lend(files, useUp).then(() => copier.lend(files, useUp)));
    for (const place of large) fs.rmSync(join(home, place, "large"));
    expectUntouched();
  });
  await fc.assert(property, { seed: 21, numRuns: Number(process.env.PROPERTY_RUNS ?? 15) });
});

function below(folder: string): string[] {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? below(path) : path;
  });
}

/** Where a write to the path would go, also through a link to nothing. Links that form a circle lead nowhere. */
function destinationOf(path: string): string {
  let way = path;
  for (let steps = 0; steps < 20; steps++) {
    try {
      way = join(fs.realpathSync.native(dirname(way)), way.slice(way.lastIndexOf("/") + 1));
      const text = fs.readlinkSync(way);
      way = text.startsWith("/") ? text : `${dirname(way)}/${text}`;
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === "ELOOP" ? path : way;
    }
  }
  return path;
}
