import { writeFile } from "node:fs/promises";
import { isAbsolute, join, relative, sep } from "node:path";
import { stateHome } from "../../store/home";
import { realPath } from "../../store/paths";

type Project = { root: string; dir: string; env: NodeJS.ProcessEnv };

/** The folder that holds goal-shell's state, from the root and with a closing slash, if it is inside the project. */
export function stateInside({ root, dir, env }: Project): string | undefined {
  return [realPath(stateHome(env)), dir]
    .map((folder) => relative(root, folder).replaceAll(sep, "/"))
    .find((path) => path !== "" && !/^\.\.(?:\/|$)/.test(path) && !isAbsolute(path))
    ?.concat("/");
}

/** Keeps state that is inside the project out of the person's `git status`, and out of the agent's commits. */
export async function hideStateFromGit(project: Project): Promise<void> {
  const inside = stateInside(project);
  if (inside === undefined) return;
  await writeFile(join(project.root, inside, ".gitignore"), "*\n", { flag: "wx" }).catch(() => {});
}
