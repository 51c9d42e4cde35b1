const { isAbsolute } = require("node:path");
const { fileURLToPath } = require("node:url");
const { claim, record, safely, WHOLE_FILE } = require("./record.cjs");

/** The tests that have begun. They are recorded at the exit, since an assertion can fail after its test has ended. */
const begun = [];
let loading;
let watching = false;

/** The `tape` command is about to load this file. */
exports.noteLoading = (file) => {
  if (isAbsolute(file) && !file.includes("node_modules")) loading = file;
};

/** An exception ends a tape run, so it belongs to the running test, or else to the file that was loading. */
exports.watchLoading = () => {
  if (watching || !claim("tape")) return;
  watching = true;
  const onCrash = (error) => {
    if (begun.length === 0)
      record([WHOLE_FILE], loading ?? ownFiles(`${error?.message}\n${error?.stack}`).at(-1), "error");
  };
  process.on("uncaughtExceptionMonitor", safely(onCrash));
  const onExit = () => {
    for (const { test, titles, file, assertion } of begun) {
      if (assertion !== undefined || !test.ended) record(titles, file, "fail", assertion ?? false);
      else record(titles, file, test._skip || test._todo ? "skip" : "pass");
    }
  };
  process.on("exit", safely(onExit));
};

/** TAP names no files and lists assertions, so we follow tape's own test objects. */
exports.watch = (resultsFile) => {
  const { prototype } = require(resultsFile);
  if (!claim("tape")) return;
  exports.watchLoading();
  const { push } = prototype;
  prototype.push = function (test) {
    safely(follow)(test, [], ownFiles(new Error().stack)[0] ?? loading);
    return push.call(this, test);
  };
};

function follow(test, parents, file) {
  const state = { test, titles: [...parents, test.name], file, assertion: undefined };
  test.on("prerun", () => begun.push(state));
  test.on("test", (subtest) => follow(subtest, state.titles, file));
  test.on("result", (result) => {
    if (typeof result === "string" || result.ok || result.skip || result.todo) return;
    // tape reports a rejected promise as a failed `error` assertion.
    state.assertion ||= result.operator !== "error";
  });
}

/** The paths in a stack that are not those of Node or of a package. */
function ownFiles(stack) {
  const places = stack.match(/(?<=[( ]|^)(?:file:\/\/|[A-Z]:\\|\/)[^():\n]+\.[cm]?[jt]sx?(?=:\d|$)/gm) ?? [];
  const files = places.map((place) => (place.startsWith("file:") ? fileURLToPath(place) : place));
  return files.filter((file) => !file.includes("node_modules"));
}
