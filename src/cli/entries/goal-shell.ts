import { goalShell } from "../goal-shell";

void goalShell(process.argv.slice(2)).then((exitCode) => {
  process.exitCode = exitCode;
});
