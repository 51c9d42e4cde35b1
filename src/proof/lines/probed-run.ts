import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import type { Run } from "../../checks/run-check";
import { ecosystemOf } from "../../ecosystems/registry";
import { readBlobs } from "../../workspace/snapshots/trees";
import { type CodeChange, isProductCode } from "../code/code-change";
import { readSyntax } from "../code/syntax";
import { judgeByTests, resultsOf, testsOnly } from "../experiments/test-runs";
import type { ProofContext } from "../integrity/context";
import { textsOf } from "../integrity/edits";
import { packageNamer } from "../packages";
import { runOnMix } from "../run-on-mix";
import { changedRows } from "./changed-rows";
import { type Hits, readHits } from "./count-lines";
import { partsOf } from "./pieces";
import { type ProbedFile, probeFile } from "./probe-file";

export interface ProbedRun {
  /** Undefined if a test that passes on the real files did not pass here. */
  runs: Run[] | undefined;
  hits: Hits;
  /** The changed files that took probes, and those that could not. */
  files: ProbedFile[];
  unparsed: string[];
  /** Whether the run was seen to load any source file of the package that `path` is in. */
  reaches(path: string): boolean;
}

/** This many unchanged files of a package also note that they load, to tell "not used" from "not run from here". */
const MARKED_NEIGHBOURS = 12;
const ENTRY_NAME = /^(index|main|__init__)$/;

/** Null where the change has nothing to probe. */
export async function runProbed(
  context: ProofContext,
  code: CodeChange,
  commands: readonly string[],
): Promise<ProbedRun | null> {
  const { store, now, runs: usual } = context;
  await mkdir(store.project.dir, { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(store.project.dir, "probes-"));
  try {
    const notes = join(folder, "notes");
    const { files, unparsed } = await probeChange(context, code, notes);
    if (files.length === 0) return null;
    const marked = [...files, ...(await markNeighbours(context, files, notes))];
    await writeFile(notes, "");
    const mix = marked.map(({ path, text }) => ({
      path,
      mode: now.files.get(path)?.mode ?? "",
      content: Buffer.from(text),
    }));
    const how = { name: "control", writable: [folder], isControl: true } as const;
    const runs = await runOnMix(context, commands, mix, { ...how, ...testsOnly(context), ...judgeByTests(usual) });
    const hits = readHits(await readFile(notes, "utf8"));
    context.copyWasSeen = hits.size > 0;

    const packageOf = packageNamer(now);
    const seen = marked.filter(({ loaded, probes }) => hits.has(loaded) || probes.some(({ id }) => hits.has(id)));
    const reached = new Set(seen.map(({ path }) => packageOf(path)));
    const tested = new Set([...(await resultsOf(runs)).values()].map(({ file }) => ecosystemOf(file)));
    return {
      runs: runs.every(({ result }) => result === "pass") ? runs : undefined,
      ...{ hits, files, unparsed },
      reaches: (path) => reached.has(packageOf(path)) || (isCompiled(path) && tested.has(ecosystemOf(path))),
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export function isCompiled(path: string): boolean {
  return ecosystemOf(path)?.syntax?.probes.compiled === true;
}

async function probeChange(
  { store }: ProofContext,
  code: CodeChange,
  notes: string,
): Promise<Pick<ProbedRun, "files" | "unparsed">> {
  const oldParts = new Set<string>();
  for (const edit of code.files) {
    for (const part of (await readSyntax(edit.path, textsOf(edit)[0], partsOf)) ?? []) oldParts.add(part);
  }
  const [files, unparsed]: [ProbedFile[], string[]] = [[], []];
  for (const edit of code.files.filter(({ change, after }) => change !== "deleted" && after.mode !== "120000")) {
    const canParse = edit.current !== null && ecosystemOf(edit.path)?.syntax !== undefined;
    const changed = canParse && (await changedRows(store, edit));
    const file =
      changed && (await probeFile(edit.path, textsOf(edit)[1], { notes, firstId: nextId(files), changed, oldParts }));
    if (file) files.push(file);
    else unparsed.push(edit.path);
  }
  return { files, unparsed };
}

/** Chooses the files that tests are likeliest to load: those that a test is named after, and entry points. */
async function markNeighbours(
  context: ProofContext,
  changed: readonly ProbedFile[],
  notes: string,
): Promise<ProbedFile[]> {
  const { store, now, protection, runs } = context;
  const packageOf = packageNamer(now);
  const room = new Map(
    changed.filter(({ path }) => !isCompiled(path)).map(({ path }) => [packageOf(path), MARKED_NEIGHBOURS]),
  );
  const testWords = new Set([...(await resultsOf(runs)).values()].flatMap(({ file }) => wordsOf(file)));
  const likelihood = (path: string): number =>
    Number(wordsOf(path).every((word) => testWords.has(word))) + Number(ENTRY_NAME.test(posix.parse(path).name));
  const chosen = [...now.files]
    .filter(
      ([path, { mode }]) => mode !== "120000" && room.has(packageOf(path)) && !changed.some((one) => one.path === path),
    )
    .filter(([path]) => isProductCode({ path, role: protection.roleOf(path) }))
    .map(([path, { blob }]) => ({ path, blob, rank: likelihood(path) }))
    .sort((one, other) => other.rank - one.rank)
    .filter(({ path }) => {
      const left = room.get(packageOf(path)) ?? 0;
      room.set(packageOf(path), left - 1);
      return left > 0;
    });
  const blobs = await readBlobs(
    store,
    chosen.map(({ blob }) => blob),
  );
  const marked: ProbedFile[] = [];
  for (const { path, blob } of chosen) {
    const plan = {
      notes,
      firstId: nextId([...changed, ...marked]),
      changed: new Set<number>(),
      oldParts: new Set<string>(),
    };
    const file = blobs.has(blob) && (await probeFile(path, String(blobs.get(blob)), plan));
    if (file) marked.push(file);
  }
  return marked;
}

function nextId(files: readonly ProbedFile[]): number {
  const last = files.at(-1);
  return last === undefined ? 0 : last.loaded + last.probes.length + 1;
}

function wordsOf(path: string): string[] {
  return (
    posix
      .parse(path)
      .name.toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}
