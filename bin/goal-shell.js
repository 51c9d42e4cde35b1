#!/usr/bin/env node
// A run that never reaches its end must not look like a success.
process.exitCode = 1;
// Node 22 and later keep the code that they compile, for the next start.
require("node:module").enableCompileCache?.();
require("../dist/goal-shell.js");
