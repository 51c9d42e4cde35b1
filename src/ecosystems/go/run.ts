import { existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import type { AdjustedRun, PlannedRun } from "../ecosystem";
import { TEST_END } from "./results";

const TEST_START = /^=== (?:RUN|CONT|NAME|PAUSE) +(\S*)$/;

/** Sets the flag under which `go test` names every test and keeps its cache. */
export async function adjustRun({ root, command, env }: PlannedRun): Promise<AdjustedRun | null> {
  if (!/\bgo +test\b/.test(command) && !["go.mod", "go.work"].some((name) => existsSync(join(root, name)))) return null;
  // The variable hides the flags that `go env -w` stored.
  const flags = env.GOFLAGS || (await execa("go", ["env", "GOFLAGS"], { env, extendEnv: false, reject: false })).stdout;
  const variables = { GOFLAGS: `-test.v=true ${flags ?? ""}`.trim() };
  return / -(v|json)\b/.test(command) ? { variables } : { variables, shown: withoutVerbosity };
}

/** The output as `go test` prints it without `-v`: nothing of a package or a test that passed. */
function withoutVerbosity(output: string): string {
  return output.replace(/^=== RUN [\s\S]*?^(?=(ok {2}|FAIL)\t)/gm, (block, ending) => {
    if (ending !== "FAIL") return "";
    const logs = new Map<string, string[]>();
    const endings = new Map([...block.matchAll(new RegExp(TEST_END, "gm"))].map(([, word, name]) => [name, word]));
    const lines: string[] = [];
    let current = "";
    for (const line of block.split("\n")) {
      const [started, ended] = [TEST_START.exec(line), TEST_END.exec(line)];
      if (started) current = started[1] ?? "";
      else if (ended?.[1] === "FAIL") lines.push(line, ...indented(line, logs.get(ended[2] ?? "")));
      if (ended) current = "";
      if (started || ended) continue;
      if (!line.startsWith("    ") || !endings.has(current)) lines.push(line);
      else if (logs.has(current)) logs.get(current)?.push(line);
      else logs.set(current, [line]);
    }
    return lines.join("\n");
  });
}

function indented(like: string, logs: readonly string[] = []): string[] {
  return logs.map((line) => " ".repeat(like.search(/\S/)) + line);
}
