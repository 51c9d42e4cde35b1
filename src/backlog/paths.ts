import { basename, dirname, extname, join, relative, resolve, sep } from "node:path";
import { realPath } from "../store/paths";
import { hashOf } from "./hash";

const LONGEST_SLUG = 40;

export function backlogsFolder(home: string): string {
  return join(home, "backlogs");
}

/** A folder has one backlog for each branch, so the same command always finds the same one. */
export function backlogId(root: string, branch: string): string {
  return `${slugOf(branch.replace(/^goals\//, ""))}-${hashOf([root, branch]).slice(0, 8)}`;
}

export function backlogDir(home: string, root: string, branch: string): string {
  return join(backlogsFolder(home), backlogId(root, branch));
}

/** This file exists while `backlog merge` writes to the person's folder, and after one that was killed there. */
export function mergeRecordIn(backlogDir: string): string {
  return join(backlogDir, "merging");
}

/** Whoever may move the branch holds this lock. */
export function branchLockIn(backlogDir: string): string {
  return join(backlogDir, "landing");
}

/** The id of the backlog that a goal with this root works for, if any. */
export function backlogAround(home: string, cwd: string): string | undefined {
  const [id, inner] = relative(realPath(backlogsFolder(home)), cwd).split(sep);
  return inner === "copies" && id !== ".." ? id : undefined;
}

/** `night.md` gives `goals/night`. A list with a tool's fixed name is named after its folder. */
export function defaultBranch(file: string, root: string): string {
  const name = basename(file, extname(file));
  const folder = dirname(resolve(file));
  const byFolder = /^(tasks|prd)$/i.test(name) && realPath(folder) !== root;
  return `goals/${slugOf(byFolder ? basename(folder) : name)}`;
}

export function slugOf(text: string): string {
  const words = text.slice(0, 400).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const slug = words.match(/[\p{L}\d]+/gu)?.join("-") ?? "backlog";
  return [...slug].slice(0, LONGEST_SLUG).join("").replace(/-$/, "");
}
