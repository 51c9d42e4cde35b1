import { goalctl } from "../goalctl";

// When the reader of a pipe exits early, as `head` does, the command must still finish saving the goal.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

// This file is also built as CommonJS, which has no top-level await.
void goalctl(process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode;
});
