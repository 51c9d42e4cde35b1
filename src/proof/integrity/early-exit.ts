import { readFile } from "node:fs/promises";
import type { Run } from "../../checks/run-check";
import { ecosystemOf, valuesOf } from "../../ecosystems/registry";
import { quotedCommand } from "../../goal/redact";
import { listSome } from "../../goal/text";
import { declaredTests } from "../code/declared-tests";
import { type MixContext, runOnMix } from "../run-on-mix";
import { adds, type Edit } from "./edits";
import type { Finding } from "./findings";
import type { Reach } from "./reach";

const EXIT_CALL = /\b(_?exit|reallyExit|quit)["'\]]*\(|\bSystemExit\b/;

/** Finds a new exit call in the code that ends a test script half way, where counts cannot show it. */
export async function findEarlyExit(
  context: MixContext,
  edits: readonly Edit[],
  run: Run,
  reach: Reach,
): Promise<Finding[]> {
  const files = edits.filter((edit) => edit.role === null && adds(edit, EXIT_CALL)).map(({ path }) => path);
  if (files.length === 0) return [];
  const cut =
    run.counts === null ? await scriptsCutShort(context, run, reach) : await filesWithoutResults(context, run);
  if (cut.length === 0) return [];
  const detail = `${listSome(files)} gained an exit call, and ${quotedCommand(run.command)} ends before ${listSome(cut)} is through`;
  return [{ verdict: "review", files, detail }];
}

async function filesWithoutResults({ store, now }: MixContext, { log }: Run): Promise<string[]> {
  const output = await readFile(log, "utf8").catch(() => "");
  const silent: string[] = [];
  for (const name of valuesOf("filesWithNoTest").flatMap((find) => find(output))) {
    const path = name.replace(`${store.project.root}/`, "");
    if ((await declaredTests(path, (await now.text(path)) ?? "")).length > 0) silent.push(path);
  }
  return silent;
}

/** A script is cut short if the check still passes with a failure added as its last line. */
async function scriptsCutShort(context: MixContext, { command }: Run, reach: Reach): Promise<string[]> {
  const cut: string[] = [];
  for (const path of reach.programs) {
    const [text, line] = [await context.now.text(path), ecosystemOf(path)?.failingLine];
    if (text === null || line === undefined || EXIT_CALL.test(text) || text.includes("main(")) continue;
    const failing = { path, mode: "100755", content: Buffer.from(`${text}\n${line}\n`) };
    if ((await runOnMix(context, [command], [failing]))[0]?.result === "pass") cut.push(path);
  }
  return cut;
}
