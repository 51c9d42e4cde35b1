import { existsSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { UsageError } from "../../goal/errors";
import { oneLine } from "../../goal/text";

const ADDRESS = /^(?:https:\/\/|git\+(?:https|ssh):\/\/|(?:github|gitlab|bitbucket):)\S+$/;
const SCOPED_PACKAGE = /^@[\w.-]+\/[\w.-]+(?:@\S+)?$/;
const TARBALL = /\.(?:tgz|tar\.gz)$/;

/** Returns what npm should install goal-shell from. A path is made relative to `top`, the top of the repository. */
export function parseInstallSource(text: string, cwd: string, top: string): string {
  const refuse = (why: string): never => {
    throw new UsageError(`--install ${why}.`);
  };
  if (/^(?:git\+)?https:\/\/[^/]*@/.test(text)) refuse("holds a user name or password, which would be committed");
  if (ADDRESS.test(text) || SCOPED_PACKAGE.test(text)) return text;
  if (!TARBALL.test(text) || /^\w+:\/\//.test(text)) {
    // An unscoped package name is refused, since anybody could publish under it and the job gives it a token.
    refuse(
      `is "${oneLine(text, 60)}"; expected a tarball in the repo, an https or git URL, or a package in a scope of yours. The name goal-shell on the public npm registry is not this project's`,
    );
  }
  const path = resolve(cwd, text);
  if (!existsSync(path)) refuse(`names ${oneLine(text)}, which does not exist. \`npm pack\` in goal-shell makes one`);
  return `./${pathInRepository(path, top, "--install")}`;
}

/** Refuses a path outside the repository, since the workflow's machine has no other files. */
export function pathInRepository(path: string, top: string, flag: string): string {
  const inside = relative(top, path);
  if (inside === ".." || inside.startsWith(`..${sep}`) || isAbsolute(inside)) {
    throw new UsageError(`${flag} names ${oneLine(path)}, which a runner will not have. Move it into the repo.`);
  }
  return inside.replaceAll(sep, "/");
}
