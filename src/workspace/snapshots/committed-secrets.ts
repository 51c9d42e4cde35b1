import { gitEnvironment, PLAIN_DIFF, tryGit } from "../git";
import type { FileWithSecrets } from "./masked-files";
import { holds, readSecrets, secretsHeld } from "./project-secrets";
import type { Store } from "./store";

const PATCHES = ["--patch", "--unified=0", ...PLAIN_DIFF, "--no-show-signature"];

/** The branch's commits from `since` on that add a secret. It stays in the history when it is taken out of the file. */
export async function commitsWithSecrets(store: Store, since: number): Promise<FileWithSecrets[]> {
  const { root, env } = store.project;
  const secrets = readSecrets(store);
  if (secrets.length === 0) return [];
  const log = ["log", `--max-age=${Math.floor(since / 1000)}`, "--format=%x00%h", ...PATCHES];
  const { stdout } = await tryGit(log, { cwd: root, env: gitEnvironment(env) });
  const commits: FileWithSecrets[] = [];
  for (const commit of stdout.toString("latin1").split(/^\0/m).slice(1)) {
    const [id, ...lines] = commit.split("\n");
    const side = (sign: string): Buffer =>
      Buffer.from(lines.flatMap((line) => (line.startsWith(sign) ? `${line.slice(1)}\n` : [])).join(""), "latin1");
    const added = (await secretsHeld(store, secrets, side("+"))).filter((secret) => !holds(side("-"), secret));
    if (added.length > 0)
      commits.push({ path: `commit ${id}`, added: added.map(({ name }) => name), isUnmasked: true });
  }
  return commits;
}
