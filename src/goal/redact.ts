import { MASK, maskAll, maskKnown } from "./known-secrets";
import { isStandIn, pairsIn, type Secret, secretsAmong } from "./secret-values";
import { oneLine } from "./text";

const SECRET_NAME = "token|secret|password|passwd|pwd|passphrase|api[ _-]?key|access[_-]?key|private[_-]?key";

// Every quantifier is bounded or anchored by a literal, so that megabytes of check output redact in linear time.
/** These secrets can be told by their form alone. */
const KNOWN_FORMS: readonly RegExp[] = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----\s*[A-Za-z0-9+/=][A-Za-z0-9+/=\s]*(?:-----END [A-Z ]{0,30}PRIVATE KEY-----)?/g,
  /\b(?:gh[pousr]_|github_pat_|xox[abprs]-|glpat-)[\w-]{20,}/g,
  /\bnpm_[A-Za-z\d]{20,}/g,
  /\bAKIA[0-9A-Z]{16}\b/g,
  /\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,}/g,
];
/** Such a key has a long unbroken run, which a name such as `sk-fading-circle-spinner` lacks. */
const MODEL_KEY = /\bsk-[\w-]{20,}/g;
const HEADER =
  /(authorization["']?[ \t]{0,3}[:=][ \t]{0,3}["']?)(?:bearer|basic|token)[ \t]{1,3}([\w.~+/=-]{5,}[\w=])/gi;
const BEARER = /\b(bearer(?:[ \t]{0,3}[:=])?[ \t]{1,3})(?=[\w.~+/-]{0,200}\d)[\w.~+/=-]{8,}/gi;
const URL_PASSWORD = /(:\/\/[^\s:/@]{1,100}:)([^\s/@]{1,200})(?=@)/g;
const LOGIN = /(?:^|\s)(?:-u|--user)[ =]["']?[^\s:"']{1,100}:([^\s"']+)/g;
// "Unexpected token: x1" is a parser's complaint, and `token === x` is code.
const NAMED_VALUE = new RegExp(
  `(?<!unexpected )(${SECRET_NAME}|authorization)(["']?[ \\t]{0,3}[:=][ \\t]{0,3})("[^"\\n]{1,500}"|'[^'\\n]{1,500}'|[^\\s"'\`=:][^\\s"'\`]{0,2000})`,
  "gi",
);

/** A variable, a template, a path or a mask stands where a secret would. */
const PLACEHOLDER = /^(?:[$<{%[(~]|\.{0,2}\/\w+\/|[*xX•.]+$)|\$\{|\{\{/;
const WORDS_ABOUT_SECRETS = new RegExp(`^(?=\\D*$).*(?:${SECRET_NAME}|bearer|required)`, "i");
/** A call, an index, a member such as `oauth2.token`, or a type such as `Uint8Array`. */
const CODE = /^[\w.?!]+[([<]|^[a-z_]\w{0,24}(?:\??\.[a-z_]\w{0,24})+$|^(?:[A-Z]{1,2}[a-z]{2,}\d{0,3})+[A-Z][a-z]+$/;
const SHORTEST_SECRET = 6;
/** A word of this length is a key, even where a shorter one would be a variable or a plain word. */
const SHORTEST_KEY = 20;

/** Masks the known secrets, and what looks like a real token, key or password. Code is left alone. */
export function redact(text: string): string {
  return maskPatterns(maskKnown(text), () => false);
}

/** The agent must be able to run a check, so a password such as `postgres` stays in its command. */
export function redactCommand(command: string): string {
  const own = secretsInCommand(command).map(({ value }) => value);
  return maskPatterns(maskAll(maskKnown(command), own), isStandIn);
}

export function secretsInCommand(command: string): Secret[] {
  const logins = [...command.matchAll(LOGIN)].map(([, value = ""]) => ["password", value] as const);
  const quotedParts = command.match(/"[^"]*"|'[^']*'/g)?.map((part) => part.slice(1, -1)) ?? [];
  const pairs = [command, ...quotedParts].flatMap(pairsIn);
  // A value can be a pair itself, as in `--env KEY=value`.
  return secretsAmong([...pairs, ...pairs.flatMap(([, value]) => pairsIn(value)), ...logins]);
}

/** A command as a sentence names it. It is masked first, since half a secret would not be recognised. */
export function quotedCommand(command: string, max: number = 200): string {
  return `\`${oneLine(redactCommand(command), max)}\``;
}

function maskPatterns(text: string, spares: (value: string) => boolean): string {
  return KNOWN_FORMS.reduce((masked, form) => masked.replace(form, MASK), text)
    .replace(MODEL_KEY, (key) => (/[A-Za-z\d]{16}/.test(key) ? MASK : key))
    .replace(HEADER, (all, lead: string, value: string) =>
      /^[A-Za-z][a-z-]*$|^[A-Z_]+$/.test(value) || spares(value) ? all : lead + MASK,
    )
    .replace(BEARER, `$1${MASK}`)
    .replace(URL_PASSWORD, (all, lead: string, value: string) => (standsIn(value) || spares(value) ? all : lead + MASK))
    .replace(NAMED_VALUE, (all, name: string, sign: string, value: string) =>
      spares(value.replace(/^["']|["']$/g, "")) && !/[&;,]/.test(value) ? all : maskNamedValue(all, name, sign, value),
    );
}

function maskNamedValue(_all: string, name: string, sign: string, value: string): string {
  const isQuoted = /^["']/.test(value);
  const literal = isQuoted ? value.slice(1, -1) : value.replace(/(?<![,;.)}\]])[,;.)}\]]+$/, "");
  if (!(isQuoted ? isSecretString(name, literal) : isSecretWord(name, sign, literal))) {
    // The word may hold another name and value, as a URL's query does.
    return name + sign + value.replace(/(?<=[&;,])[^&;,]+/g, (part) => part.replace(NAMED_VALUE, maskNamedValue));
  }
  return name + sign + MASK + (isQuoted ? "" : value.slice(literal.length));
}

function isSecretString(name: string, value: string): boolean {
  if (value.length < SHORTEST_SECRET || standsIn(value)) return false;
  // A parser's tokens are plain words.
  return !/token|authorization/i.test(name) || /\d/.test(value) || value.length >= SHORTEST_KEY;
}

function isSecretWord(name: string, sign: string, value: string): boolean {
  if (value.length < SHORTEST_SECRET || standsIn(value) || CODE.test(value)) return false;
  const isEnvironment = sign === "=" && name === name.toUpperCase();
  const isAssignment = /\s=|=\s/.test(sign);
  return isEnvironment || (/\d/.test(value) && !isAssignment) || (/\d/.test(value) && value.length >= SHORTEST_KEY);
}

function standsIn(value: string): boolean {
  return PLACEHOLDER.test(value) || WORDS_ABOUT_SECRETS.test(value);
}
