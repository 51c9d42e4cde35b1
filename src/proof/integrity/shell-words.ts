export interface Call {
  words: string[];
  /** Its output goes to a pipe, a file or a substitution, so another command decides whether it is right. */
  examined: boolean;
}

const TOKEN =
  /#.*|\d?>&\d|&&|\|\||\$\(|\d?>>?|[;|&()`<\n]|(?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|\$(?!\()|[^\s;|&()`<>'"$\\])+/g;
const SEPARATOR = /^(&&|\|\||\$\(|[;|&()`\n])$/;

/** The calls in a shell script, read loosely. That is enough to see which files it runs. */
export function callsIn(script: string): Call[] {
  const calls: Call[] = [];
  let call: Call = { words: [], examined: false };
  let redirected = false;
  for (const [token] of script.replace(/\\\r?\n/g, " ").matchAll(TOKEN)) {
    if (token.startsWith("#") || /^\d?>&\d$/.test(token)) continue;
    if (SEPARATOR.test(token)) {
      calls.push({ ...call, examined: call.examined || token === "|" });
      call = { words: [], examined: token === "$(" || token === "`" };
    } else if (/^(\d?>>?|<)$/.test(token)) {
      redirected = true;
    } else if (redirected) {
      call.examined ||= token !== "/dev/null";
      redirected = false;
    } else {
      call.words.push(unquoted(token));
      for (const [, inner = ""] of token.matchAll(/\$\(([^()]*)\)/g)) {
        calls.push(...callsIn(inner).map(({ words }) => ({ words, examined: true })));
      }
    }
  }
  return [...calls, call].filter(({ words }) => words.length > 0);
}

/** The files that a script sends output to. */
export function redirectTargets(script: string): string[] {
  const tokens = [...script.matchAll(TOKEN)].map(([token]) => token);
  return tokens.filter((_, at) => /^\d?>>?$/.test(tokens[at - 1] ?? "")).map(unquoted);
}

function unquoted(word: string): string {
  return word.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"/g, "$1$2");
}
