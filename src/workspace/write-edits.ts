// The edits are saved, with all that they replace, before the first is made. While that record exists they count as
// not made, and whoever finds it undoes them.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { GoalError, messageOf } from "../goal/errors";
import { listSome, oneLine } from "../goal/text";
import { codeOf, makePrivateDir, PRIVATE_DIR, PRIVATE_FILE, replaceFile, syncDir } from "../store/files";
import { stateHome } from "../store/home";
import { tryLock } from "../store/lock";
import { realPath } from "../store/paths";
import { diskPath } from "./file-names";
import { type Edit, hasSameContent, type Item, isReachable, readItem, statsOf } from "./items";

const RECORD = "edits";

/** Makes all of the edits, or none. They must be sorted by path. */
export function writeEdits(root: string, env: NodeJS.ProcessEnv, edits: readonly Edit[]): void {
  const dir = undoFolder(root, env);
  makePrivateDir(dirname(dir));
  const attempt = tryLock(`${dir}-lock`);
  if ("holder" in attempt) throw new GoalError(`Process ${attempt.holder.pid} is changing ${root}. Try again.`);
  try {
    fs.mkdirSync(dir, PRIVATE_DIR);
    for (const { path, before } of edits) {
      if (before?.inode !== undefined) tryLink(diskPath(root, path), join(dir, String(before.inode)));
    }
    replaceFile(join(dir, RECORD), (fd) => fs.writeFileSync(fd, serialize(edits)));
    for (const { path, after } of edits.toReversed()) clear(root, path, after);
    for (const { path, after } of edits) if (after !== undefined) write(root, path, after);
    fs.unlinkSync(join(dir, RECORD));
    syncDir(dir);
  } catch (error) {
    undo(root, dir);
    throw new GoalError(`The files could not be written (${messageOf(error)}), so your folder is as it was.`);
  } finally {
    discard(dir);
    attempt.lock.release();
  }
}

/** Undoes the edits of a process that was killed while it changed this folder. */
export function recoverFolder(root: string, env: NodeJS.ProcessEnv): void {
  const dir = undoFolder(root, env);
  if (!fs.existsSync(dir)) return;
  const attempt = tryLock(`${dir}-lock`);
  if ("holder" in attempt) return;
  try {
    undo(root, dir);
  } finally {
    discard(dir);
    attempt.lock.release();
  }
}

/** It is named after the folder, so that any goal there finds it. */
function undoFolder(root: string, env: NodeJS.ProcessEnv): string {
  return join(stateHome(env), "undo", createHash("sha1").update(realPath(root)).digest("hex"));
}

function undo(root: string, dir: string): void {
  const record = join(dir, RECORD);
  if (!fs.existsSync(record)) return;
  const copies = `${dir}-${Date.now()}`;
  const left: string[] = [];
  try {
    const edits: Edit[] = deserialize(fs.readFileSync(record));
    const ours = new Set(edits.filter((edit) => !wasEditedSince(readItem(root, edit.path), edit)));
    for (const edit of [...ours].reverse()) {
      try {
        clear(root, edit.path, edit.before);
      } catch (error) {
        if (codeOf(error) !== "ENOTEMPTY") throw error;
        ours.delete(edit);
      }
    }
    for (const edit of edits) {
      const { path, before } = edit;
      if (before === undefined) continue;
      if (ours.has(edit) && isReachable(root, path)) {
        if (before.inode !== undefined) tryLink(join(dir, String(before.inode)), diskPath(root, path));
        write(root, path, before);
      } else if (before.kind !== "folder") {
        fs.mkdirSync(diskPath(copies, dirname(path)), { recursive: true });
        fs.writeFileSync(diskPath(copies, path), before.content, { mode: PRIVATE_FILE });
        left.push(path);
      }
    }
    fs.unlinkSync(record);
  } catch (error) {
    throw new GoalError(
      `A change to ${root} stopped half way and could not be undone (${messageOf(error)}). The old files are saved: remove that cause, and the next command puts them back.`,
    );
  }
  if (left.length === 0) return;
  throw new GoalError(
    `A change to ${root} stopped half way and was undone, except in ${oneLine(listSome(left))}, which you have edited since. The versions from before it are in ${copies}. Compare them, then try again.`,
  );
}

/** A file that was being written when the process died holds the start of one of its two versions. */
function wasEditedSince(found: Item | undefined, { before, after }: Edit): boolean {
  if (found === undefined) return false;
  const length = found.kind === "file" ? found.content.length : undefined;
  return ![before, after].some(
    (item) => item?.kind === found.kind && item.content.subarray(0, length).equals(found.content),
  );
}

/** Removes what is at the path, unless it can stay or be rewritten to become `wanted`. */
function clear(root: string, path: string, wanted: Item | undefined): void {
  const found = readItem(root, path);
  if (found === undefined || hasSameContent(found, wanted) || (found.kind === "file" && wanted?.kind === "file"))
    return;
  (found.kind === "folder" ? fs.rmdirSync : fs.unlinkSync)(diskPath(root, path));
}

/** A file is rewritten in place, which keeps its hard links, owner and extended attributes. */
function write(root: string, path: string, item: Item): void {
  const file = diskPath(root, path);
  const found = readItem(root, path);
  const { kind, content, mode, executable } = item;
  if (!hasSameContent(found, item)) {
    if (kind === "folder") fs.mkdirSync(file, { mode });
    else if (kind === "link") fs.symlinkSync(content, file);
    else {
      if (found?.mode !== undefined && (found.mode & 0o200) === 0) fs.chmodSync(file, found.mode | 0o200);
      fs.writeFileSync(file, content, { mode: mode ?? (executable ? 0o777 : 0o666), flush: true });
    }
  }
  if (mode !== undefined && mode !== ((statsOf(root, path)?.mode ?? 0) & 0o7777)) fs.chmodSync(file, mode);
}

function tryLink(existing: fs.PathLike, added: fs.PathLike): void {
  try {
    fs.linkSync(existing, added);
  } catch {
    // The name is there already, or the state folder is on another disk. The record still holds the content.
  }
}

function discard(dir: string): void {
  try {
    if (!fs.existsSync(join(dir, RECORD))) fs.rmSync(dir, { recursive: true, force: true });
  } catch {
    // The next command removes it.
  }
}
