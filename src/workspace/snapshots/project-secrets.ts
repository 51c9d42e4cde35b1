// The secrets that a goal's work must not hold.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  envFilesAbove,
  envFilesIn,
  mayHoldSecrets,
  secretsInEnvironment,
  secretsInFiles,
} from "../../config/secret-sources";
import { isCacheFolder, isPackageFolder } from "../../ecosystems/folders";
import { dismissValues, knownValues, learnSecrets } from "../../goal/known-secrets";
import { looksRandom, type Secret, spellingsOf } from "../../goal/secret-values";
import { gitEnvironment, tryGit } from "../git";
import { ignoredPaths } from "./ignored-at-start";
import type { Store } from "./store";

const START_COMMIT = "start-commit";
const MOST_FILES = 200;

export interface SpeltSecret extends Secret {
  spellings: Buffer[];
}

interface Memory {
  files?: string[];
  /** The `.env` files that came after the start, and whether git ignores each. */
  later: Map<string, boolean>;
  /** A secret stays known after its file has been changed or deleted. */
  secrets: Map<string, SpeltSecret>;
  wasCommitted: Map<string, boolean>;
}

const memories = new WeakMap<Store, Memory>();

/** Reads the environment and the files that were ignored at the start. From then on these are masked everywhere. */
export function readSecrets(store: Store): SpeltSecret[] {
  const { root, env } = store.project;
  const memory = memoryOf(store);
  memory.files ??= ignoredPaths(store)?.filter(isSource).slice(0, MOST_FILES).concat(envFilesAbove(root));
  const later = [...memory.later].flatMap(([path, isIgnored]) => (isIgnored ? path : []));
  const found = [
    ...secretsInFiles(root, memory.files ?? [], env),
    // The agent may have written such a file, with words that it made up.
    ...secretsInFiles(root, later, env).filter(({ value }) => looksRandom(value)),
    ...secretsInEnvironment(env),
  ];
  learnSecrets(found);
  for (const { name, value, content } of found) {
    if (memory.secrets.has(value)) continue;
    const spellings = [...spellingsOf(value).map((text) => Buffer.from(text)), ...(content ? [content] : [])];
    memory.secrets.set(value, { name, value, spellings });
  }
  return [...memory.secrets.values()];
}

/** A person who is asked for a key often makes the `.env` for it only then. */
export async function findLaterFiles(store: Store): Promise<void> {
  const { files = [], later } = memoryOf(store);
  for (const path of envFilesIn(store.project.root, ".")) {
    if (files.includes(path) || later.has(path)) continue;
    const args = [
      ...store.caseOptions(),
      "--no-literal-pathspecs",
      "check-ignore",
      "--quiet",
      "--no-index",
      `./${path}`,
    ];
    later.set(path, (await store.tryGit(args)).ok);
  }
}

/** The agent can make commits, so only this one says what the project held before. */
export async function recordStartCommit({ path, project: { root, env } }: Store): Promise<void> {
  const head = await tryGit(["rev-parse", "--verify", "--quiet", "HEAD"], { cwd: root, env: gitEnvironment(env) });
  await writeFile(join(path, START_COMMIT), head.stdout, { flag: "wx" }).catch(() => undefined);
}

/** The secrets in `content`. A value that the project had committed before the goal is none. */
export async function secretsHeld(store: Store, secrets: SpeltSecret[], content: Buffer): Promise<SpeltSecret[]> {
  const held = secrets.filter((secret) => holds(content, secret));
  const committed = await committedAmong(
    store,
    held.map(({ value }) => value),
  );
  return held.filter(({ value }) => !committed.includes(value));
}

export function holds(content: Buffer, { spellings }: SpeltSecret): boolean {
  return spellings.some((spelling) => content.includes(spelling));
}

/** A password such as the project's own name would be masked all over a check's output. */
export async function dismissCommittedWords(store: Store): Promise<void> {
  const words = knownValues().filter((value) => !looksRandom(value));
  dismissValues(await committedAmong(store, words));
}

async function committedAmong(store: Store, values: readonly string[]): Promise<string[]> {
  const { wasCommitted } = memoryOf(store);
  const unknown = values.filter((value) => !wasCommitted.has(value));
  if (unknown.length > 0) {
    const found = await searchStart(store, unknown);
    for (const value of unknown) wasCommitted.set(value, found.includes(value));
  }
  return values.filter((value) => wasCommitted.get(value));
}

/** With no commit, the latest snapshot stands in, since it holds no secret that the first did not. */
async function searchStart(store: Store, values: readonly string[]): Promise<Buffer> {
  const { root, env } = store.project;
  const commit = (await readFile(join(store.path, START_COMMIT), "utf8").catch(() => "")).trim();
  // The values go by stdin, since other users can read a command line.
  const grep = ["grep", "--no-color", "--fixed-strings", "--only-matching", "-I", "-h", "-f", "-"];
  const input = `${values.join("\n")}\n`;
  const { stdout } = await (commit === ""
    ? store.tryGit([...grep, "--cached"], { index: join(store.path, "index"), input })
    : tryGit([...grep, commit, "--", ":/"], { cwd: root, env: gitEnvironment(env), input }));
  return stdout;
}

function isSource(path: string): boolean {
  return (
    mayHoldSecrets(path) &&
    !path
      .split("/")
      .slice(0, -1)
      .some((name) => isPackageFolder(name) || isCacheFolder(name))
  );
}

function memoryOf(store: Store): Memory {
  const memory = memories.get(store) ?? { later: new Map(), secrets: new Map(), wasCommitted: new Map() };
  memories.set(store, memory);
  return memory;
}
