import { ignoreClosedPipes } from "../closed-pipes";
import { goalctl } from "../goalctl";

ignoreClosedPipes();

void goalctl(process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode;
});
