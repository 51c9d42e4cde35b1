#!/usr/bin/env node
// A run that never reaches its end must not look like a success.
process.exitCode = 1;
require("../dist/goal-shell.cjs");
