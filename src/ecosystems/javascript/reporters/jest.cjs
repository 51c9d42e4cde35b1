const { claim, isAssertion, record, safely, WHOLE_FILE } = require("./record.cjs");

const STATUSES = { passed: "pass", failed: "fail" };

/** Jest passes the results of each test file through `addResult`, also when it runs workers or stops early. */
exports.watch = (file) => {
  const original = require(file);
  if (!claim("jest")) return;
  require.cache[file].exports = {
    ...original,
    __esModule: true,
    addResult(all, results) {
      safely(recordFile)(results);
      return original.addResult(all, results);
    },
  };
};

function recordFile({ testFilePath, testExecError, testResults }) {
  if (testExecError) record([WHOLE_FILE], testFilePath, "error");
  for (const { ancestorTitles, title, status, failing, failureDetails = [], failureMessages } of testResults) {
    // Only the stack tells that a hook failed, and only while the hook had not yet awaited anything.
    const inHook = failureMessages.some((message) => message.includes("_callCircusHook"));
    const ending = inHook ? "error" : failing && status === "passed" ? "skip" : (STATUSES[status] ?? "skip");
    record([...ancestorTitles, title], testFilePath, ending, failureDetails.some(isAssertion));
  }
}
