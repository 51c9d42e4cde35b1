import { isRunning, processTag } from "../../src/process/processes";
import { keptShells } from "../../src/tui/kept/records";
import type { Sandbox } from "./sandbox";
import { until } from "./until";

/** A kept shell outlives the terminals that a test closes, so the test must end it too. */
export function endKeptShellsAfterTest(sandbox: Sandbox) {
  sandbox.onCleanUp(async () => {
    for (const { pid } of keptShells(sandbox.env)) {
      const tag = processTag(pid);
      process.kill(pid, "SIGTERM");
      await until(() => !isRunning(tag));
    }
  });
}
