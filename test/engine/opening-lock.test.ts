import { join } from "node:path";
import { expect, test } from "vitest";
import { oneOpeningAtATime } from "../../src/engine/opening-rules";
import { takeWriteLock } from "../../src/store/write-lock";
import { tempDir } from "../store/stage";

test("a run that is opening a goal holds the lock that `goalctl open` waits for", async () => {
  const home = tempDir();
  await oneOpeningAtATime(home, () => {
    expect(() => takeWriteLock(join(home, "opening"), { timeoutMs: 0 })).toThrow(`Process ${process.pid} keeps`);
  });
});
