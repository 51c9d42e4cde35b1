import { expect, test } from "vitest";
import { repoint, repointCommand } from "../../../src/workspace/copies/move";

const move = { from: "/home/me/app", to: "/my state/app" };

test.each([
  ["DIR=/home/me/app/uploads:/home/me/app", "DIR=/my state/app/uploads:/my state/app"],
  ["sqlite:////home/me/app/dev.db file:///home/me/app", "sqlite:////my state/app/dev.db file:///my state/app"],
  ["/home/me/app-old /mnt/home/me/app http://home/me/app", "/home/me/app-old /mnt/home/me/app http://home/me/app"],
])("%s is re-pointed as %s", (text, moved) => {
  expect(repoint(text, move)).toBe(moved);
});

test.skipIf(process.platform === "win32")("a command stays one that a shell can read, there and back", () => {
  const command = `make -C /home/me/app "X=/home/me/app/a b" '/home/me/app' /home/me/app/c`;
  const moved = repointCommand(command, move);
  expect(moved).toBe(`make -C /my\\ state/app "X=/my state/app/a b" '/my state/app' /my\\ state/app/c`);
  expect(repointCommand(moved, { from: move.to, to: move.from })).toBe(command);
});
