import { ignoreClosedPipes } from "../closed-pipes";
import { goalctl } from "../goalctl";

ignoreClosedPipes();

// This file is also built as CommonJS, which has no top-level await.
void goalctl(process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode;
});
