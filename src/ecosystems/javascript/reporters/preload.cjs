// Every Node process of a check loads this file through NODE_OPTIONS. It only listens: a runner keeps its own
// arguments, reporters and output, and no function of ours is on the stack while a test runs.
const EventEmitter = require("node:events");
const Module = require("node:module");
const { realpathSync } = require("node:fs");

if (process.env.GOAL_SHELL_RESULTS && require("node:worker_threads").isMainThread) watchForRunners();

function watchForRunners() {
  const { safely } = require("./record.cjs");
  const program = safely(() => realpathSync(process.argv[1]).replaceAll("\\", "/"))() ?? "";
  const ava = /\/ava\/(entrypoints\/)?cli\.m?js$/.test(program);
  if (/\/vitest\/vitest\.mjs$/.test(program)) safely(require("./vitest.cjs").watch)(program);
  if (/\/tape\/bin\/tape$/.test(program)) safely(require("./tape.cjs").watchLoading)();

  // Under `--test-isolation=none` the runner has made its stream before it loads this file. Later ones belong to hooks.
  const isRunner = process.execArgv.includes("--test");
  if (isRunner) onFirstTestEvent(safely(require("./node-test.cjs").watch));

  // Node calls this for each new emitter, which is how we meet a runner that offers no other way in.
  const { init } = EventEmitter;
  const onEmitter = safely((emitter) => {
    const { name, constants } = emitter.constructor;
    if (name === "TestsStream" && !isRunner) require("./node-test.cjs").watch(emitter);
    else if (constants?.EVENT_TEST_PASS) require("./mocha.cjs").watchRunner(emitter);
    else if (constants?.EVENT_FILE_PRE_REQUIRE) require("./mocha.cjs").watchLoading(emitter);
    else if (ava && (name === "Worker" || name === "ChildProcess")) require("./ava.cjs").watch(emitter);
  });
  EventEmitter.init = function (...args) {
    init.apply(this, args);
    onEmitter(this);
  };

  const resolve = Module._resolveFilename;
  const seen = new Set();
  const onModule = safely((file, parent) => {
    if (/[\\/]tape[\\/]bin[\\/]/.test(parent?.filename)) require("./tape.cjs").noteLoading(file);
    const runner = /[\\/](?:(tape)[\\/]lib[\\/]results|@(jest)[\\/]test-result[\\/]build[\\/]index)\.js$/.exec(file);
    if (runner === null || seen.has(file)) return;
    seen.add(file);
    require(`./${runner[1] ?? runner[2]}.cjs`).watch(file);
  });
  Module._resolveFilename = function (request, parent, ...rest) {
    const file = resolve.call(this, request, parent, ...rest);
    onModule(file, parent);
    return file;
  };
}

function onFirstTestEvent(action) {
  const { emit } = EventEmitter.prototype;
  EventEmitter.prototype.emit = function (type, ...args) {
    if (type === "test:enqueue" || type === "test:start") {
      EventEmitter.prototype.emit = emit;
      action(this);
    }
    return emit.call(this, type, ...args);
  };
}
