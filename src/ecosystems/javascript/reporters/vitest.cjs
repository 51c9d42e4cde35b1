const { dirname, join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { claim, isAssertion, record, safely, WHOLE_FILE } = require("./record.cjs");

/**
 * A reporter on the command line would replace those of the person's config. So we take Vitest's state from its
 * sequencer or from a built-in reporter, whichever it uses, and read it when the process ends.
 */
exports.watch = (program) => {
  if (!claim("vitest")) return;
  let vitest;
  const tap = (type, method) => {
    const original = type?.prototype[method];
    if (original === undefined) return;
    type.prototype[method] = function (...args) {
      vitest ??= method === "onInit" ? args[0] : this.ctx;
      return original.apply(this, args);
    };
  };
  const entry = join(dirname(program), "dist", "node.js");
  import(pathToFileURL(entry).href).then(
    safely(({ BaseSequencer, ReportersMap = {} }) => {
      tap(BaseSequencer, "sort");
      for (const reporter of Object.values(ReportersMap)) tap(reporter, "onInit");
    }),
    () => undefined,
  );
  process.on(
    "exit",
    safely(() => {
      for (const file of vitest.state.getFiles()) recordTask(file, [], file.filepath);
    }),
  );
};

function recordTask({ type, tasks, result, fails }, titles, file) {
  const errors = result?.errors ?? [];
  if (type === "suite") {
    if (errors.length > 0) record(titles.length > 0 ? titles : [WHOLE_FILE], file, "error");
    for (const task of tasks) recordTask(task, [...titles, task.name], file);
  } else if (result?.state === "fail") {
    // A hook that threw is still marked as running.
    const inHook = Object.values(result.hooks ?? {}).includes("run");
    record(titles, file, inHook ? "error" : "fail", errors.some(isAssertion));
  } else record(titles, file, result?.state === "pass" && !fails ? "pass" : "skip");
}
