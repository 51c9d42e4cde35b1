// These are taken now, since tests may replace them with mocks.
const { openSync, writeSync } = require("node:fs");
const { stringify } = JSON;

const folder = process.env.GOAL_SHELL_RESULTS;
const name = `${Date.now()}-${process.pid}.jsonl`;
let owner;
let descriptor;

/** The name of a result that stands for a whole file. */
exports.WHOLE_FILE = "(file)";

/** Wraps a function so that a runner of a shape that we do not know gives no results, and never a crash. */
exports.safely =
  (action) =>
  (...args) => {
    try {
      return action(...args);
    } catch {
      return undefined;
    }
  };

/**
 * Says whether `runner` is the first in this process, whose tests are the check's. From then on the environment is
 * the person's again, so that a runner which a test starts reports nothing.
 */
exports.claim = (runner) => {
  if (owner !== undefined) return owner === runner;
  const { env } = process;
  if (!env.GOAL_SHELL_RESULTS) return false;
  descriptor = openSync(`${folder}/${name}`, "a");
  owner = runner;
  for (const [variable, added] of Object.entries(JSON.parse(env.GOAL_SHELL_ADDED ?? "{}"))) {
    const rest = (env[variable] ?? "").replaceAll(added, "").replaceAll(added.slice(0, -1), "");
    if (rest === "") delete env[variable];
    else env[variable] = rest;
  }
  delete env.GOAL_SHELL_ADDED;
  delete env.GOAL_SHELL_RESULTS;
  return true;
};

/** Writes one result at once, since a runner may end the process at any time. */
exports.record = (titles, file, status, assertion) => {
  const result = { name: titles.filter(Boolean).join(" > "), file: file ?? "", status };
  writeSync(descriptor, `${stringify(status === "fail" ? { ...result, assertion } : result)}\n`);
};

/** Tells the errors of `node:assert`, Chai and `expect` from other exceptions. */
exports.isAssertion = (error) =>
  /Assert/.test(error?.name) || error?.code === "ERR_ASSERTION" || error?.matcherResult !== undefined;
