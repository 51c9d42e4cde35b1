const { claim, record, safely, WHOLE_FILE } = require("./record.cjs");

const FILE_ERRORS = /^(uncaught-exception|unhandled-rejection|missing-ava-import|internal-error|process-exit)$/;

/** Listens to what one worker tells AVA's main process. */
exports.watch = (worker) => {
  if (!claim("ava")) return;
  // AVA's own listener runs after ours, and adds the test file to the event.
  worker.on("message", (message) => message?.ava && queueMicrotask(() => safely(recordEvent)(message.ava)));
};

function recordEvent({ type, title, testFile, skip, todo, knownFailing, err }) {
  if (type === "test-passed") record([title], testFile, knownFailing ? "skip" : "pass");
  else if (type === "test-failed") record([title], testFile, "fail", Boolean(err?.assertion));
  else if (type === "selected-test" && (skip || todo)) record([title], testFile, "skip");
  else if (type === "hook-failed") record([title], testFile, "error");
  else if (FILE_ERRORS.test(type)) record([WHOLE_FILE], testFile, "error");
}
