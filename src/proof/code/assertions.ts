// These patterns read code as `essenceOf` gives it, with one space between tokens.

const ASSERTION =
  /assert|expect|should|must|verify|snapshot|raises|\b(throw|raise|panic|unwrap|require \.|fail)|\b\w?t\w? \. (?!(end|plan|pass|test|comment|log|Log|Logf|Run|Parallel|Helper) )\w+ \(|\( t [^*)]|\? }/i;
const EMPTY_ASSERTION = /(assert\w*( \. \w+| !)?|expect|\. ok)( \( (true|1) \)( \. \w+ \( (true|1)? ?\))?| True\b)/gi;
const EXPECTS_FAILURE =
  /(?<!not (\. )?(to \. )?|Not)(throws?|raises\w*|rejects|toThrow\w*|Panics\w*|recover) \(|should_panic|catch_unwind|\b(catch|except)\b/i;

/** A name, or a path of names such as `shop . discount`. */
const NAME = String.raw`(?<root>\w+|require \( "[^"]*" \))( \. \w+)*`;
/** After `ok(x` a string is a message. After `equal(x` it is the expected value. */
const MESSAGE = String.raw`(?<=\b(assert|ok|assertTrue|assertIsNotNone) \( [\w .]+)"[^"]*"`;
const ASKS_FOR_NAME = new RegExp(
  String.raw`^(assert|expect|\w+( \. \w+)+) (\( )?(${[
    'typeof [^(]*"function".*',
    String.raw`(hasattr|callable|inspect \. is\w+|Object \. hasOwn) \(.*`,
    String.raw`"\w+" in (dir \( )?(?<holder>\w+)[ )]*`,
    String.raw`${NAME}( is not None| instanceof Function| (${MESSAGE} )?\)( \. (toBeDefined|toBeTruthy) \( \)| \. toBeInstanceOf \( Function \))?)?`,
  ].join("|")})$`,
);
const PREPARES = /^(import|from) |^\w+ \. (end|plan) \(|^(const|let|var) [^=]*= (await )?(require|import) \([^(]*$/;

export function hasAssertion(code: string): boolean {
  return ASSERTION.test(code.replace(EMPTY_ASSERTION, ""));
}

/** Whether the code wants something to throw. Such a test cannot tell a function that always throws from the real one. */
export function expectsFailure(code: string): boolean {
  return EXPECTS_FAILURE.test(code);
}

/** Whether `statements` of a test do no more than ask if names exist. `isImported` tells a module from a result. */
export function onlyAsksForNames(statements: readonly string[], isImported: (name: string) => boolean): boolean {
  const asksForName = (statement: string): boolean => {
    const match = ASKS_FOR_NAME.exec(statement);
    const root = match?.groups?.root ?? match?.groups?.holder;
    return match !== null && hasAssertion(statement) && (root === undefined || root.includes("(") || isImported(root));
  };
  const work = statements.filter((statement) => !PREPARES.test(statement));
  return work.length > 0 && work.every(asksForName);
}
