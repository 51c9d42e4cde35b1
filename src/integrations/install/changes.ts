import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { GoalError, messageOf } from "../../goal/errors";
import { codeOf, isMissing } from "../../store/files";
import { realPath } from "../../store/paths";

export interface Change {
  action: "create" | "update" | "remove";
  path: string;
  backup?: string;
}

export type BackupKind = "backup" | "invalid-backup";

/** Collects changes to files, and makes them only once all are known, so that a refusal changes nothing. */
export class Plan {
  readonly changes: Change[] = [];
  readonly warnings: string[] = [];
  readonly #steps: { path: string; run: () => void }[] = [];
  /** This holds each file's planned content, or undefined for a file that will be removed. */
  readonly #planned = new Map<string, Buffer | undefined>();

  read(path: string): Buffer | undefined {
    return this.#planned.has(path) ? this.#planned.get(path) : readIfThere(path);
  }

  /** Returns the backup's path, if one will be made. */
  write(path: string, content: Buffer | string, keep: BackupKind | null, mode?: number): string | undefined {
    const bytes = Buffer.from(content);
    const before = this.read(path);
    if (before?.equals(bytes)) return undefined;
    const backup = this.#note(path, before === undefined ? "create" : "update", before === undefined ? null : keep);
    this.#planned.set(path, bytes);
    this.step(path, () => writeThroughLinks(path, bytes, mode));
    return backup;
  }

  remove(path: string, keep: BackupKind | null): void {
    if (this.read(path) === undefined) return;
    this.#note(path, "remove", keep);
    this.#planned.set(path, undefined);
    this.step(path, () => rmSync(path, { force: true }));
  }

  step(path: string, run: () => void): void {
    this.#steps.push({ path, run });
  }

  /** Puts the steps that `add` plans before all others, so that their failure leaves everything as it was. */
  first<Result>(add: () => Result): Result {
    const others = this.#steps.splice(0);
    const result = add();
    this.#steps.push(...others);
    return result;
  }

  apply(): void {
    for (const { path, run } of this.#steps) {
      try {
        run();
      } catch (error) {
        if (codeOf(error) === undefined) throw error;
        throw new GoalError(`Cannot change ${path}: ${messageOf(error).split(",")[0]}. Mend that, and run this again.`);
      }
    }
  }

  /** A file is backed up once, before its first change. */
  #note(path: string, action: Change["action"], keep: BackupKind | null): string | undefined {
    const earlier = this.changes.find((change) => change.path === path);
    if (earlier !== undefined) {
      if (earlier.action === "remove") earlier.action = "update";
      return undefined;
    }
    const backup = keep === null ? undefined : backupPath(path, keep);
    this.changes.push({ action, path, ...(backup && { backup }) });
    if (backup !== undefined) this.step(backup, () => copyFileSync(path, backup, constants.COPYFILE_EXCL));
    return backup;
  }
}

export function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw new GoalError(`Cannot read ${path} (${codeOf(error)}). It must be a file that you may read.`);
  }
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // The folder holds files of the person's, or is gone already.
  }
}

function backupPath(path: string, kind: BackupKind): string {
  const base = `${path}.${kind}-${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}`;
  let name = base;
  for (let count = 2; existsSync(name); count += 1) name = `${base}-${count}`;
  return name;
}

/** A config file is often a link into a dotfiles repository, so the link and the file's mode are both kept. */
function writeThroughLinks(path: string, bytes: Buffer, newMode: number | undefined): void {
  const dangles = !existsSync(path) && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  const target = realPath(dangles ? resolve(realPath(dirname(path)), readlinkSync(path)) : path);
  const mode = statSync(target, { throwIfNoEntry: false })?.mode ?? newMode;
  const draft = `${target}.${process.pid}.tmp`;
  mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(draft, bytes, { mode });
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
