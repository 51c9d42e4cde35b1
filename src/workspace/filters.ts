// Git runs a filter in the work tree that it is given. One of ours holds only a few files, and not the filter's script.

import { join } from "node:path";
import { posixWord } from "../process/quoting";
import { statsOf } from "./items";

export const LIST_FILTERS: readonly string[] = [
  "config",
  "-z",
  "--get-regexp",
  "^filter[.].*[.](clean|smudge|process)$",
];

/** Git's options under which the filters that `LIST_FILTERS` listed find the files of the project at `top`. */
export function filterOptions(top: string, listed: readonly string[]): string[] {
  return listed.flatMap((setting) => {
    const [, key = "", command = ""] = /^(.*)\n([\s\S]*)$/.exec(setting) ?? [];
    const moved = command && ledToProject(top, command, key.endsWith(".process"));
    return moved === command ? [] : ["-c", `${key}=${moved}`];
  });
}

function ledToProject(top: string, command: string, isProcess: boolean): string {
  const word = (path: string): string => posixWord(path).replaceAll("%", isProcess ? "%" : "%%");
  if (!isProcess && !command.includes("%f"))
    return `cd ${word(top)} || exit; export GIT_WORK_TREE=${word(top)}; ${command}`;
  // A filter that is told a file's name may look at that file, as LFS does, so it must stay where the file is.
  return command.replace(/(?<!\S)[\w.-]*[./][\w./-]+(?!\S)/g, (path) =>
    !path.startsWith("/") && statsOf(top, path)?.isFile() ? word(join(top, path)) : path,
  );
}
