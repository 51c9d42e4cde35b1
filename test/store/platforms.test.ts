// The code for other systems, as far as it can run on this one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs, { readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { replaceFile } from "../../src/store/files";
import { tempDir } from "./stage";

function pretend(platform: string) {
  const real = process.platform;
  Object.defineProperty(process, "platform", { value: platform });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: real }));
}

test.skipIf(process.platform === "win32")(
  "without /proc, one `ps` tells a process from one that had its pid",
  async () => {
    const child = spawn("sleep", ["120"]);
    onTestFinished(() => void child.kill());
    pretend("darwin");
    // The query loads a second copy of the module, which sees the pretended platform.
    const { isDescendantOf, isRunning, processTag } = await import("../../src/process/processes?darwin");
    const asked = vi.spyOn(process.getBuiltinModule("node:child_process"), "spawnSync");
    const [tag, older] = [processTag(child.pid), `${child.pid}-${Date.now() - 3_600_000}`];

    expect([processTag(), `${process.pid}-1`, tag, older].map(isRunning)).toEqual([true, false, true, false]);
    expect(asked).toHaveBeenCalledOnce();
    expect([process.ppid, child.pid].map(isDescendantOf)).toEqual([true, false]);
    child.kill();
    await once(child, "exit");
    expect(isRunning(tag)).toBe(false);
  },
);

test("on Windows a file is replaced once its reader lets go", () => {
  const path = join(tempDir(), "trail.json");
  pretend("win32");
  const rename = vi.spyOn(fs, "renameSync").mockImplementationOnce(() => {
    throw Object.assign(new Error("in use"), { code: "EPERM" });
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    rename.mockRestore();
    syncBuiltinESMExports();
  });
  replaceFile(path, "new");
  expect(rename).toHaveBeenCalledTimes(2);
  expect(readFileSync(path, "utf8")).toBe("new");
});
