import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withLock } from "../../src/store/lock";

test("a lock refuses or delays a second taker, and is released when the work fails", async () => {
  const root = mkdtempSync(join(tmpdir(), "lock-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const locked = (waitMs, work) =>
    withLock(join(root, "new", "lock"), { waitMs, busy: (pid) => `${pid} has it` }, work);
  let waiting: Promise<unknown> | undefined;
  const first = locked(0, async () => {
    waiting = locked(60_000, () => "second");
    await expect(locked(0, () => "never")).rejects.toThrow(`${process.pid} has it`);
    throw new Error("the work failed");
  });
  await expect(first).rejects.toThrow("the work failed");
  expect(await waiting).toBe("second");
});
