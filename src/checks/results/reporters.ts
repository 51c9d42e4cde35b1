import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { valuesOf } from "../../ecosystems/registry";
import { type TestResult, testResultSchema } from "../../goal/test-result";

const FILES: Record<string, string> = Object.assign({}, ...valuesOf("reporter").map(({ files }) => files));

/** Puts the files that runners load into the goal's folder, once for each version of them. Returns their folder. */
export async function installReporters(goalFolder: string): Promise<string> {
  const version = createHash("sha256").update(JSON.stringify(FILES)).digest("hex").slice(0, 8);
  // Coverage tools, compilers and stack filters all pass over a folder of this name.
  const folder = join(goalFolder, "node_modules", `reporters-${version}`);
  if (existsSync(folder)) return folder;
  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(`${folder}-`);
  await Promise.all(Object.entries(FILES).map(([name, text]) => writeFile(join(draft, name), text)));
  // Another run may have installed them meanwhile.
  await rename(draft, folder).catch(() => rm(draft, { recursive: true, force: true }));
  return folder;
}

/** What the reporters wrote into `folder`, with absolute paths, in the order in which the runners started. */
export async function readRecorded(folder: string): Promise<TestResult[]> {
  const names = (await readdir(folder)).filter((name) => name.endsWith(".jsonl")).sort();
  const texts = await Promise.all(names.map((name) => readFile(join(folder, name), "utf8")));
  return texts.flatMap((text) => text.split("\n")).flatMap(parseLine);
}

function parseLine(line: string): TestResult[] {
  try {
    return [testResultSchema.parse(JSON.parse(line))];
  } catch {
    // A runner that was killed leaves half a line.
    return [];
  }
}
