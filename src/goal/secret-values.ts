// Tells which named values are real secrets. A false hit holds up honest work, so short and common values never are.

export interface Secret {
  /** Its variable, and the file that sets it if one does. */
  name: string;
  value: string;
  /** The bytes of a file that is a secret as a whole. `value` has them in base64. */
  content?: Buffer;
}

export type NamedValue = readonly [name: string, value: string];

/** How far a value is believed: on its name alone, only if it also looks random, or not at all. */
type Belief = "named" | "random" | "none";

const SHORTEST = 8;
/** A shorter word or number may well occur by chance. */
const SHORTEST_WORD = 12;
const SECRET_NAME =
  /(?:token|secret|pass(?:word|wd|phrase)|(?:^|_)pass|_pwd?|(?:api|secret|access|private|encryption|signing|master|license|app)_?key(?:_base)?)(?:_(?:\d+|prod\w*|live|staging|dev|test|old|new))?$/;
const HINTING_NAME = /token|secret|passw|credential|key|auth|salt|dsn|webhook|cookie|(?:^|_)pat$/;
const PUBLIC_NAME = /public|publishable|anon_key/;
/** A certificate, a public key, or a key that its issuer marks as publishable. */
const PUBLIC_VALUE =
  /^["']?(?:-----BEGIN [A-Z ]{0,30}(?:PUBLIC KEY|CERTIFICATE)|pk_(?:test|live)_|sb_publishable_|ssh-(?:rsa|ed25519) )/;
const PLAIN_NAME =
  /(?:^|_)(?:u?u?id|sid|url|uri|host|domain|endpoint|address|sha|hash|version|name|user|bucket|file|path|dir|sock|arn)$/;
const REFERENCE =
  /^(?:\$[{(A-Z_]|\$[a-z_]+$|%\w+%$|<.*>$|\{\{|\[REDACTED|op:\/\/|(?:~|\.{0,2})\/[\w.@ -]+\/|\.\/|[A-Z]:\\)/;
// These are sets and not patterns, since compiling such patterns would add milliseconds to every command.
const COMMON_WORDS = new Set(
  `my super top api key secret token pass password p@ssw0rd mysecret mypassword mysecretpassword supersecret topsecret
  secretkey apikey root rootpassword admin adminadmin guest postgres postgresql mysql mariadb mongo mongodb redis
  minioadmin`.split(/\s+/),
);
const DUMMY_WORDS = new Set(
  `example sample dummy fake placeholder change changeme changethis changeit replace replaceme insecure your todo test
  testing dev development local`.split(/\s+/),
);
const NO_VALUE = /^(?:true|false|null|none|undefined)$/i;
const URL_PASSWORD = /\/\/[^\s:/@]{0,100}:([^\s/@]{1,200})@/g;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----([^-]+)/g;
const PAIR =
  /(?<![\w.-])(?:--([\w-]{1,80})[ =]|([\w.-]{1,80})["']?[ \t]{0,9}[:=])[ \t]{0,9}(?:(?:bearer|basic|token) )?(?:"([^"\n]*)"|'([^'\n]*)'|(?!-)([^\s"',;]+))/gi;

/** `anyName` is for a file that exists to hold secrets, where a random value is one whatever it is called. */
export function secretsAmong(pairs: Iterable<NamedValue>, { anyName = false }: { anyName?: boolean } = {}): Secret[] {
  return [...pairs].flatMap(([name, value]) =>
    secretsOf(name, value, beliefIn(name, anyName && !value.includes("://"))),
  );
}

/** The secrets in a value that the person has said is one. */
export function declaredSecrets([name, value]: NamedValue): Secret[] {
  return secretsOf(name, value, "named");
}

/** A password that is too short to be known by itself is known together with its name, as in a copy of its file. */
export function shortSecretsIn(text: string): Secret[] {
  return [...text.matchAll(PAIR)].flatMap(([whole, , name = "", ...values]) => {
    const value = values.join("");
    const isShort = /^\S{4,}$/.test(value) && !NO_VALUE.test(value) && !REFERENCE.test(value) && !couldBeReal(value);
    return isShort && beliefIn(name, false) === "named" && !isStandIn(value) ? { name, value: whole } : [];
  });
}

/** The names and values in a command, or in a file of any usual form: `a=b`, `a: b`, `"a": "b"` and `--a b`. */
export function pairsIn(text: string): NamedValue[] {
  return [...text.matchAll(PAIR)].map(([, flag, name, ...values]) => [flag ?? name ?? "", values.join("")]);
}

/** A key is known line by line, since its line breaks get escaped. The first of several is alike in many keys. */
export function privateKeyLines(text: string): string[] {
  return [...text.matchAll(PRIVATE_KEY)].flatMap(([, body = ""]) => {
    const lines = body.replaceAll("\\n", "\n").match(/[A-Za-z\d+/=]{40,}/g) ?? [];
    return lines.length > 1 ? lines.slice(1) : lines;
  });
}

export function looksRandom(value: string): boolean {
  const isMixed = (run: string): boolean => (run.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 3;
  return /[\da-f]{8}(?:-[\da-f]{4}){3}-/i.test(value) || (value.match(/[a-z\d]{12,}/gi) ?? []).some(isMixed);
}

/** Whether it is a value that many projects use, or one that says that it is not real. */
export function isStandIn(value: string): boolean {
  const stem = value.replace(/\d{0,4}!?$/, "").toLowerCase();
  if (stem.split(/[_-]/).every((word) => COMMON_WORDS.has(word)) || /^(.)\1*$|^0?12345678\d*$/.test(value)) return true;
  const words = value.match(/[A-Z]?[a-z]+|[A-Z]+/g) ?? [];
  return words.some((word) => DUMMY_WORDS.has(word.toLowerCase()) || /^x{4}/i.test(word)) && !looksRandom(value);
}

/** The value as it is, and as a URL, JSON or base64 would spell it. */
export function spellingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  // Inside longer base64 the value can start at any of three places in a group, and only whole groups are its own.
  const inBase64 = [0, 1, 2].map((from) => bytes.toString("base64", from, bytes.length - ((bytes.length - from) % 3)));
  const encoded = [bytes.toString("base64"), ...inBase64].filter(({ length }) => length >= SHORTEST_WORD);
  return [...new Set([value, encodeURIComponent(bytes.toString()), JSON.stringify(value).slice(1, -1), ...encoded])];
}

function beliefIn(given: string, anyName: boolean): Belief {
  const name = given
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[.-]/g, "_")
    .toLowerCase();
  if (PUBLIC_NAME.test(name)) return "none";
  if (SECRET_NAME.test(name)) return "named";
  if (PLAIN_NAME.test(name) && !name.includes("webhook")) return "none";
  return anyName || HINTING_NAME.test(name) ? "random" : "none";
}

function secretsOf(name: string, given: string, belief: Belief): Secret[] {
  const value = given.trim();
  if (value.length < SHORTEST) return [];
  const parts = [...privateKeyLines(value), ...[...value.matchAll(URL_PASSWORD)].map(([, password = ""]) => password)];
  const isBelieved = belief === "named" || (belief === "random" && looksRandom(value));
  const isWhole = parts.length === 0 && isBelieved && !PUBLIC_VALUE.test(value);
  return (isWhole ? value.split(/\r?\n/) : parts).filter(couldBeReal).map((each) => ({ name, value: each }));
}

function couldBeReal(value: string): boolean {
  const shortest = /^(?:[A-Z]?[a-z]+|[A-Z]+|\d+)$/.test(value) ? SHORTEST_WORD : SHORTEST;
  // A key in base64 can start with a slash, as a path does.
  const isReference = REFERENCE.test(value) && !(/^[A-Za-z\d+/=]+$/.test(value) && looksRandom(value));
  return value.length >= shortest && !isReference && !isStandIn(value);
}
