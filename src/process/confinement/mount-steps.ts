import { existsSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { isInside } from "../is-inside";
import { posixWord } from "../quoting";
import type { Bounds, Cover } from "./confiner";
import { listMounts, listSockets, type Mount } from "./kernel-tables";

/** These hold no files. Touching an `autofs` mount would make the system mount what it stands for. */
const WITHOUT_FILES = /^(proc|devpts|mqueue|autofs|binfmt_misc|nsfs|sysfs|cgroup2?|(security|debug|trace|config)fs)$/;
// Without -c, mount would turn a relative path into a full one, which a later mount may have covered.
const MOUNT = "mount -n -c";

/** A folder or socket that is kept within reach, under a name in the current folder, while its path is covered. */
interface Held {
  hold: string;
  putBack: string;
}

/** The shell commands that make a new mount namespace keep to `bounds`. They start in an empty folder in memory. */
export function mountSteps(bounds: Bounds): string[] {
  const mounts = listMounts();
  const covered = coverable(bounds.habitual, mounts);
  const sockets = listSockets(mounts).filter((path) => !bounds.writable.some((folder) => isInside(folder, path)));
  const ownNetwork = bounds.network === "own";

  const writable = bounds.writable.map((path, index) => held(`writable${index}`, path));
  const caches = bounds.caches.map((path, index) => ({ path, ...held(`cache${index}`, path) }));
  // A socket does not work through an overlay.
  const servers = (ownNetwork ? [] : sockets)
    .filter((path) => covered.some((folder) => isInside(folder, path)))
    .map((path, index) => held(`socket${index}`, path, "touch"));
  const shown = shownCopy(bounds);
  return [
    ...[...writable, ...caches, ...shown.slice(0, 1)].map(({ hold }) => hold),
    ...servers.map(({ hold }) => optional(hold)),
    ...mounts.filter(({ type, options }) => options.includes("rw") && !WITHOUT_FILES.test(type)).map(makeReadOnly),
    ...shown.slice(1).map(({ hold }) => hold),
    ...covered.map((folder, index) => optional(dropWrites(`cover${index}`, folder))),
    ...caches.map(({ path, putBack }) => `[ -w ${posixWord(path)} ] || ${putBack}`),
    ...servers.map(({ putBack }) => optional(putBack)),
    ...(ownNetwork ? sockets : []).map((path) => optional(`${MOUNT} --bind /dev/null ${posixWord(path)}`)),
    ...[...writable, ...shown].map(({ putBack }) => putBack),
    ...(bounds.cover ? coverSteps(bounds.cover) : []),
  ];
}

/** Shows the copy in place of the folder. The shell stays in the real one, from where it brings back what is kept. */
export function coverSteps({ folder, copy, writable, readable }: Cover): string[] {
  const kept = [...writable, ...readable].filter((path) => isInside(folder, path)).sort();
  return [
    `cd ${posixWord(folder)}`,
    `${MOUNT} --rbind ${posixWord(copy)} ${posixWord(folder)}`,
    ...kept.flatMap((path) => [
      `mkdir -p ${posixWord(path)}`,
      `${MOUNT} --rbind ${posixWord(`./${relative(folder, path)}`)} ${posixWord(path)}`,
      ...(readable.includes(path) ? [`${MOUNT} -o remount,bind,ro ${posixWord(path)}`] : []),
    ]),
  ];
}

/** The kernel makes no overlay of a folder with mounts inside, so such a folder stays read-only. */
function coverable(folders: readonly string[], mounts: readonly Mount[]): string[] {
  const plain = folders.filter((folder) => !mounts.some(({ path }) => path !== folder && isInside(folder, path)));
  return plain.filter((folder) => !plain.some((other) => other !== folder && isInside(other, folder)));
}

/** A mount that is hidden or closed to us cannot be changed, and the command cannot reach it either. */
function makeReadOnly({ path, options }: Mount): string {
  const flags = ["remount", "bind", "ro", ...options.filter((option) => /^(no|rel)/.test(option))].join(",");
  const remount = `${MOUNT} -o ${flags} none ${posixWord(path)}`;
  // The second try is only there to fail aloud.
  return `${remount} 2>/dev/null || ! mountpoint -q ${posixWord(path)} || ${remount}`;
}

/** Writes to `folder` succeed, and vanish with the command. The link keeps a path with commas out of the options. */
function dropWrites(name: string, folder: string): string {
  const mode = (statSync(folder).mode & 0o7777).toString(8);
  const layers = `lowerdir=${name}/lower,upperdir=${name}/upper,workdir=${name}/work,userxattr`;
  const [path, make] = [posixWord(folder), `mkdir -p -m ${mode} ${name}/upper ${name}/work`];
  return `${make} && ln -s ${path} ${name}/lower && ${MOUNT} -t overlay -o ${layers} overlay ${path}`;
}

/** The copy, then the real repository's objects, which the copy's git borrows. */
function shownCopy({ shown, writable }: Bounds): Held[] {
  if (shown === undefined || writable.some((path) => isInside(shown.at, path))) return [];
  const objects = join(shown.at, ".git/objects");
  const borrows = existsSync(objects) && existsSync(join(shown.copy, ".git/objects"));
  const copy = { ...held("copy", shown.copy), putBack: held("copy", shown.at).putBack };
  return borrows ? [copy, held("objects", objects)] : [copy];
}

function held(name: string, path: string, make: "mkdir" | "touch" = "mkdir"): Held {
  return {
    hold: `${make} ${name}; ${MOUNT} --rbind ${posixWord(path)} ${name}`,
    putBack: `${MOUNT} --rbind ${name} ${posixWord(path)}`,
  };
}

function optional(step: string): string {
  return `{ ${step}; } 2>/dev/null || true`;
}
