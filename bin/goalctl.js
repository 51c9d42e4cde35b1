#!/usr/bin/env node
const [verb, ...words] = process.argv.slice(2);
// A plain status has a smaller build of its own. This folder is CommonJS, so no ES module loader starts.
if (verb === "status" && !words.some((word) => ["--watch", "--help", "-h"].includes(word))) {
  const { existsSync, readFileSync } = require("node:fs");
  const { Script } = require("node:vm");
  const filename = `${__dirname}/../dist/status.script`;
  const cache = `${__dirname}/../dist/status-${process.version}-${process.platform}-${process.arch}.cache`;
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  new Script(readFileSync(filename, "utf8"), { filename, cachedData }).runInThisContext()(require);
} else {
  require("../dist/goalctl.cjs");
}
