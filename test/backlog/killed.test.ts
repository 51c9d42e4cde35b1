import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rawText } from "../../scripts/raw-text.js";
import { listGoals } from "../../src/store/lookup";
import { createSandbox } from "../support/sandbox";
import { skipIfQuick } from "../support/tier";
import { BRANCH, itemFor } from "./played-items";

const MOST_RUNS = 80;

test("killed at every step, with the list reordered meanwhile, nothing is lost, paid for twice or landed twice", async () => {
  skipIfQuick();
  const sandbox = createSandbox({ shared: "old\n" });
  const outfile = join(sandbox.root, "killed-run.mjs");
  await build({
    entryPoints: [fileURLToPath(new URL("fixtures/killed-run.ts", import.meta.url))],
    ...{ outfile, bundle: true, format: "esm", platform: "node", mainFields: ["module", "main"] },
    external: ["node-sqlite3-wasm"],
    banner: {
      js: 'import{createRequire as __requireFrom}from"node:module";const require=__requireFrom(import.meta.url);',
    },
    plugins: [rawText],
  });
  const gitCalls = fc.sample(fc.integer({ min: 6, max: 60 }), { seed: 16, numRuns: MOST_RUNS });
  let view = null;
  for (let run = 0; run < MOST_RUNS && view?.outcome !== "achieved"; run++) {
    const list = [itemFor("a"), itemFor("b")];
    if (sandbox.exists("../go-on") && run % 2 === 0) list.reverse();
    const args = [outfile, sandbox.dir, list.join("\n"), String(run % 4 === 3 ? gitCalls[run] : 0)];
    const { signal, exitCode, stdout, stderr } = await sandbox.run(process.execPath, args);
    expect(signal ?? exitCode, String(stderr)).toBeOneOf(["SIGKILL", 0]);
    view = signal === undefined ? JSON.parse(String(stdout)) : undefined;
    if (sandbox.exists("../killed-at") && sandbox.read("../killed-at").includes("after landed b"))
      sandbox.write("../go-on", "");
  }

  expect(view, sandbox.read("../killed-at")).toMatchObject({ outcome: "achieved", credits: 3 });
  expect(sandbox.read("../killed-at")).toMatch(/before sent-back a.*before landed a/s);
  expect(sandbox.read("../paid")).toBe("a\nb\na\n");
  expect(sandbox.git("log", "--format=%s", BRANCH)).toBe("a\nb\nStart");
  expect(sandbox.git("show", `${BRANCH}:shared`)).toBe("both");
  expect(sandbox.git("for-each-ref", "--format=%(refname:short)")).toBe("goals/night\nmain");
  expect(listGoals(sandbox.goalHome).goals.filter(({ times }) => times.closedAt === null)).toEqual([]);
}, 300_000);
