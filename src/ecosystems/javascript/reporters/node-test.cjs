const { on } = require("node:events").prototype;
const { resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const { claim, isAssertion, record, safely, WHOLE_FILE } = require("./record.cjs");

let watching = false;

/** Listens to the stream of events that node:test gives its reporters. */
exports.watch = (stream) => {
  if (watching || !claim("node:test")) return;
  watching = true;
  // A test starts and ends in order with its parents, however many run at once.
  const open = [];
  const start = ({ name, nesting }) => open.splice(nesting, open.length, name);
  const end = ({ name, nesting, file: place = "", skip, todo, expectFailure, details }) => {
    const file = place.startsWith("file:") ? fileURLToPath(place) : place;
    const { error, type } = details;
    const isFile = nesting === 0 && resolve(name) === file;
    const titles = isFile ? [WHOLE_FILE] : [...open.slice(0, nesting), name];
    if (skip || todo || (expectFailure && !error && type !== "suite")) return record(titles, file, "skip");
    const bySubtests = error?.failureType === "subtestsFailed";
    if (type === "suite" && (!error || bySubtests)) return;
    if (!error || bySubtests) return record(titles, file, error ? "fail" : "pass");
    const ranNoBody = isFile || type === "suite" || /hookFailed|cancelledByParent/.test(error.failureType);
    record(titles, file, ranNoBody ? "error" : "fail", isAssertion(error.cause));
  };
  on.call(stream, "test:start", safely(start));
  on.call(stream, "test:pass", safely(end));
  on.call(stream, "test:fail", safely(end));
};
