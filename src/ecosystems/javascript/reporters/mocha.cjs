const { claim, isAssertion, record, safely, WHOLE_FILE } = require("./record.cjs");

let rootSuite;
let watching = false;

/** Mocha stops before any test when a file cannot load, so the file that it was loading is the one to blame. */
exports.watchLoading = (suite) => {
  if (rootSuite !== undefined || !claim("mocha")) return;
  rootSuite = suite;
  let loading;
  suite.on("pre-require", (_globals, file) => {
    loading = file;
  });
  suite.on("post-require", () => {
    loading = undefined;
  });
  process.on(
    "exit",
    safely(() => loading && !watching && record([WHOLE_FILE], loading, "error")),
  );
};

exports.watchRunner = (runner) => {
  if (watching || !claim("mocha")) return;
  watching = true;
  const listen = (event, status) =>
    runner.on(
      event,
      safely((test, error) =>
        record(test.titlePath(), test.file, test.type === "hook" ? "error" : status, isAssertion(error)),
      ),
    );
  // Probes note this, since all test files share the process.
  const enter = ({ file }) => Object.defineProperty(process, "goalShellTestFile", { value: file, configurable: true });
  runner.on("suite", safely(enter)).on("test", safely(enter));
  listen("pass", "pass");
  listen("pending", "skip");
  listen("fail", "fail");
};
