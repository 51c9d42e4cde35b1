import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Confiner } from "./confiner";
import { landlock, landlockLauncher } from "./landlock";
import { namespaces, SYSTEM_PATH } from "./namespaces";
import { seatbelt } from "./seatbelt";

/** The ways to confine a command that are installed here, best first, and the programs that they use. */
export function candidates(env: NodeJS.ProcessEnv): { programs: string[]; confiners: Confiner[] } {
  const locate = (name: string): string[] =>
    `${env.PATH ?? ""}:${SYSTEM_PATH}`
      .split(":")
      .map((folder) => join(folder, name))
      .filter((path) => path.startsWith("/") && existsSync(path))
      .slice(0, 1);
  if (process.platform === "darwin") {
    const programs = locate("sandbox-exec");
    return { programs, confiners: programs.map(seatbelt) };
  }
  if (process.platform !== "linux") return { programs: [], confiners: [] };
  const [unshare, launcher, perl] = [locate("unshare"), landlockLauncher(), locate("perl")];
  return {
    programs: [...unshare, ...launcher, ...perl],
    confiners: [
      ...unshare.flatMap(namespaces),
      ...launcher.flatMap((path) => [...perl, undefined].map((each) => landlock(path, each))),
    ],
  };
}
