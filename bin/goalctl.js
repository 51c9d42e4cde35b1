#!/usr/bin/env node
// Node 22 and later keep the code that they compile, for the next start.
require("node:module").enableCompileCache?.();
const [verb, ...words] = process.argv.slice(2);
// A plain status has a smaller build of its own.
if (verb === "status" && !words.some((word) => ["--watch", "--help", "-h"].includes(word)))
  require("../dist/status.cjs");
else require("../dist/goalctl.js");
