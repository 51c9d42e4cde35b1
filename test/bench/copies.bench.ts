import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { Copier } from "../../src/workspace/copies/copier";
import { removeCopy, withSpareCopies } from "../../src/workspace/copies/pool";
import { projectWith } from "../workspace/copies/project";
import { amount, interleave, measure, ratio, rounds, timed } from "./measure";

const PACKAGE_FILES = 15_000;

/** Files of 1 to 16 KB, eight to a folder, as in a real `node_modules`. */
const packages = Array.from({ length: PACKAGE_FILES }, (_, n) => [
  `node_modules/p${n >> 5}/lib${(n >> 3) % 4}/${n}.js`,
  "x".repeat(1024 << (n % 5)),
]);
const sources = Array.from({ length: 200 }, (_, n) => [`src/${n % 20}/${n}.js`, `export const value = ${n};\n`]);

measure("copies of a project with 15,000 package files, against one `cp -a`", async (report) => {
  const files = Object.fromEntries([[".gitignore", "node_modules\n"], ...sources, ...packages]);
  const { root, home, state, store, today } = projectWith(files);
  const now = await today();
  const mix = [{ path: "src/0/0.js", mode: "100644", content: Buffer.from("") }];
  const changePackage = ({ root: copy }) => writeFileSync(join(copy, "node_modules/p0/lib0/0.js"), "changed");
  const experiment = async (copier: Copier) => {
    const start = performance.now();
    return copier.lend({ ...now, mix }, async (copy) => {
      const ms = performance.now() - start;
      changePackage(copy);
      return ms;
    });
  };
  const item = async () => {
    const start = performance.now();
    const copy = await new Copier(store.project).place(join(state, `item-${start}`), { commit: "HEAD" });
    const ms = performance.now() - start;
    changePackage(copy);
    await removeCopy(copy.folder);
    return ms;
  };
  const times = { first: [], second: [], item: [], pauses: [] };
  const { plain, prepared } = await interleave(rounds(5), {
    plain: async () => {
      const ms = await timed(() => execFileSync("cp", ["-a", root, join(home, "plain")]));
      rmSync(join(home, "plain"), { recursive: true });
      return ms;
    },
    prepared: () =>
      withSpareCopies(async () => {
        const delay = monitorEventLoopDelay({ resolution: 1 });
        delay.enable();
        const ms = await timed(() => new Copier(store.project).prepare(today));
        delay.disable();
        times.pauses.push(delay.percentile(99) / 1e6);
        const copier = new Copier(store.project);
        times.first.push(await experiment(copier));
        times.second.push(await experiment(copier));
        await item();
        times.item.push(await item());
        return ms;
      }),
  });
  report(ratio("preparing a copy, while the agent works", prepared, plain));
  report(amount("p99 wait of a key or hook meanwhile", Math.max(...times.pauses), "ms"));
  report(ratio("starting the first experiment after that", times.first, plain));
  report(ratio("starting a second experiment", times.second, plain, { atMost: 0.2 }));
  report(ratio("starting a second item", times.item, plain, { atMost: 0.2 }));
});
