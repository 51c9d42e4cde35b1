// Where the person's real secrets can be learnt: the environment, and files such as `.env`.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import { parseEnv } from "node:util";
import { learnSecrets } from "../goal/known-secrets";
import {
  declaredSecrets,
  pairsIn,
  privateKeyLines,
  type Secret,
  secretsAmong,
  shortSecretsIn,
} from "../goal/secret-values";
import { credentialNames } from "../process/credentials";

/** Lists the variables whose values the person says are no secrets. */
export const HARMLESS = "GOAL_SHELL_HARMLESS";

const ENV_FILE = /^\.env(?:rc)?(?:$|[._-])|\.env$|^\.dev\.vars|^\.flaskenv$/i;
const SETTINGS_FILE =
  /^\.(?:npmrc|pypirc|yarnrc\.yml|git-credentials|secrets?)$|\.tfvars$|(?:secret|credential|service.?account|adminsdk|local|auth|config|settings|database).*\.(?:json|ya?ml|toml|ini|properties|conf|cfg)$|^credentials$/i;
const KEY_FILE = /\.(?:pem|key|p8|secret|token)$|^id_(?:rsa|dsa|ecdsa|ed25519)$/i;
const PUBLIC_FILE = /public|\.pub$/i;
const KEY_STORE = /\.(?:p12|pfx|jks|keystore)$/i;
const SECRETS_FOLDER = /(?:^|\/)\.?secrets\/[^/]+$/;
const TEMPLATE = /[._-](?:example|sample|template|dist|defaults?)(?:$|\.)/i;
const LARGEST_FILE_BYTES = 128 * 1024;

/** Learns what must be masked before a goal has any snapshot, and so before it is known what git ignores. */
export function learnSecretsAround(folder: string, env: NodeJS.ProcessEnv): void {
  learnSecrets([
    ...secretsInEnvironment(env),
    ...secretsInFiles(folder, [...envFilesIn(folder, "."), ...envFilesAbove(folder)], env),
  ]);
}

export function secretsInEnvironment(env: NodeJS.ProcessEnv): Secret[] {
  const pairs = Object.entries(env).map(([name, value = ""]) => [name, value] as const);
  const credentials = credentialNames(env);
  const declared = pairs.filter(([name]) => credentials.includes(name)).flatMap(declaredSecrets);
  return [...declared, ...secretsAmong(pairs)].filter(({ name }) => !isHarmless(name, env));
}

export function mayHoldSecrets(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  const byName = [ENV_FILE, SETTINGS_FILE, KEY_FILE, KEY_STORE].some((pattern) => pattern.test(name));
  return (byName || SECRETS_FOLDER.test(path)) && !TEMPLATE.test(name);
}

export function secretsInFiles(root: string, paths: readonly string[], env: NodeJS.ProcessEnv): Secret[] {
  return paths.flatMap((path) =>
    secretsInFile(posix.basename(path), readSmallFile(join(root, path)))
      .map((secret) => ({ ...secret, name: secret.name === "" ? path : `${secret.name} in ${path}` }))
      .filter(({ name }) => !isHarmless(name, env)),
  );
}

/** Those between a goal's folder and the top of its repo, as paths from the folder. */
export function envFilesAbove(root: string): string[] {
  const above: string[] = [];
  for (let folder = root; !existsSync(join(folder, ".git")); folder = dirname(folder)) {
    if (folder === dirname(folder)) return [];
    above.push(relative(root, dirname(folder)));
  }
  return above.flatMap((folder) => envFilesIn(root, folder));
}

export function isHarmless(name: string, env: NodeJS.ProcessEnv): boolean {
  return env[HARMLESS]?.split(/[\s,]+/).includes(name.split(" in ")[0] ?? "") === true;
}

function secretsInFile(name: string, content: Buffer): Secret[] {
  if (KEY_STORE.test(name))
    return content.length === 0 ? [] : [{ name: "", value: content.toString("base64"), content }];
  const text = new TextDecoder().decode(content);
  return [...secretsInText(name, text), ...shortSecretsIn(text)];
}

function secretsInText(name: string, text: string): Secret[] {
  if (ENV_FILE.test(name)) {
    // Programs disagree on a `#` inside a value, and a name that is set twice has two values.
    const pairs = [...Object.entries(parseEnv(text) as Record<string, string>), ...pairsIn(text)];
    return secretsAmong(pairs, { anyName: true });
  }
  const isOneValue = !SETTINGS_FILE.test(name) && !PUBLIC_FILE.test(name) && /^\S+$/.test(text.trim());
  const whole = isOneValue ? [text] : privateKeyLines(text);
  return [...secretsAmong(pairsIn(text)), ...whole.flatMap((value) => declaredSecrets(["", value]))];
}

export function envFilesIn(root: string, folder: string): string[] {
  try {
    const names = readdirSync(join(root, folder)).filter((name) => ENV_FILE.test(name) && !TEMPLATE.test(name));
    return names.map((name) => posix.join(folder, name));
  } catch {
    return [];
  }
}

/** A password manager may serve `.env` as a pipe, and reading that would wait. */
function readSmallFile(path: string): Buffer {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_FILE_BYTES ? readFileSync(path) : Buffer.alloc(0);
  } catch {
    return Buffer.alloc(0);
  }
}
