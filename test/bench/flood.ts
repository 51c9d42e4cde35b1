import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { PtyChild } from "../../src/terminal/child";
import { createSandbox } from "../support/sandbox";
import { commandLine, SIZES, type Way } from "./contenders";
import { timed } from "./measure";

const BYTES = 50e6;
const [READY, DONE] = ["¶", "§"];
const SETTLE_MS = 300;

/** Returns a maker of functions that each time one flood of 50 MB. Copilot never prints so much, so a script does. */
export function prepareFlood() {
  const sandbox = createSandbox();
  const [flood, script] = [join(sandbox.root, "flood.txt"), join(sandbox.root, "flood")];
  const line = (n: number) =>
    `\x1b[3${(n % 6) + 1}mok ${n}\x1b[m an ordinary line of a long build log, about as wide as most are\n`;
  writeFileSync(flood, Buffer.alloc(BYTES, Array.from({ length: 1000 }, (_, n) => line(n)).join("")));
  const steps = `printf ${READY}; read line; cat '${flood}'; printf '\\033[m\\n\\n${DONE}'; read line`;
  writeFileSync(script, `#!/bin/sh\n${steps}\n`, { mode: 0o755 });

  const env = { ...sandbox.env, GOAL_SHELL_COPILOT: script };
  return (way: Way, bin?: string) => () => {
    const [command, ...args] = commandLine(way, sandbox, [script], [], bin);
    return drain(new PtyChild({ command, args, ...SIZES[way], cwd: sandbox.dir, env }));
  };
}

/** Nothing parses what reaches the terminal, which would count against whoever passes on more. */
async function drain(child: PtyChild) {
  const shown = (mark: string) =>
    new Promise<void>((resolve, reject) => {
      child.read((output) => output.includes(mark) && resolve());
      child.exited.then(({ code }) => reject(new Error(`The child exited with ${code} before it showed ${mark}.`)));
    });
  try {
    await shown(READY);
    await delay(SETTLE_MS);
    return await timed(() => {
      child.write("\r");
      return shown(DONE);
    });
  } finally {
    await child.end("SIGHUP");
  }
}
