import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { GoalError } from "../../goal/errors";
import { isInside } from "../is-inside";
import { candidates } from "./candidates";
import type { Cover } from "./confiner";
import { realPaths } from "./real-paths";

/** The program and arguments that keep the command which follows them out of a covered folder. */
export function coverPrefix(cover: Cover, env: NodeJS.ProcessEnv): string[] {
  const confiner = candidates(env).confiners.find(({ id }) => id === cover.by);
  if (confiner === undefined)
    throw new GoalError(
      `This machine can no longer keep a copy's work out of ${cover.folder}. See \`goalctl doctor\`.`,
    );
  return confiner.coverPrefix(settled(cover), env);
}

export function keeping(cover: Cover, { writable = [], readable = [] }: Partial<Cover>): Cover {
  return { ...cover, writable: [...cover.writable, ...writable], readable: [...cover.readable, ...readable] };
}

/** The cover with real paths only. Node and goal-shell itself may be installed in the project. */
export function settled(cover: Cover): Cover {
  const bundle = dirname(fileURLToPath(import.meta.url));
  const programs = [dirname(process.execPath), bundle, dirname(bundle)];
  const apart = (paths: readonly string[]): string[] =>
    realPaths(paths).filter((path) => !isInside(path, cover.folder));
  return { ...cover, writable: apart(cover.writable), readable: apart([...cover.readable, ...programs]) };
}
