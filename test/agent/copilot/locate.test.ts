import { chmodSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { locateCopilot } from "../../../src/agent/copilot/locate";
import { REPOSITORY } from "../../support/copilot-cache";
import { createSandbox, GOAL_SHELL } from "../../support/sandbox";

function programs() {
  const files = {
    "shim/copilot": '#!/bin/sh\nexec goal-shell "$@"\n',
    "real/copilot": '#!/bin/sh\n# not goal-shell\nexec /opt/goal-shell/copilot "$@"\n',
  };
  const box = createSandbox(files, { git: false });
  for (const file of Object.keys(files)) chmodSync(box.path(file), 0o755);
  mkdirSync(box.path("link"));
  symlinkSync(GOAL_SHELL, box.path("link/copilot"));
  return box;
}

test("a link or a wrapper that leads back to goal-shell is passed over", () => {
  const box = programs();
  const PATH = ["link", "shim", "missing", "real"].map((folder) => box.path(folder)).join(delimiter);
  expect(locateCopilot({ PATH }, box.dir)).toEqual({ command: box.path("real/copilot"), args: [] });
});

test.each([join(REPOSITORY, "node_modules/.bin"), ""])(
  "with PATH %j npm's launcher gives way to its binary",
  (PATH) => {
    expect(locateCopilot({ PATH }, REPOSITORY).command).toMatch(/@github\/copilot-\w+-\w+\/copilot$/);
  },
);

test.each([
  ["link/copilot", "is goal-shell itself"],
  ["nothing", "is not a program that can be run"],
  ["./real", "is not a program that can be run"],
])("GOAL_SHELL_COPILOT=%s is refused, with the way out", (chosen, fault) => {
  expect(() => locateCopilot({ GOAL_SHELL_COPILOT: chosen }, programs().dir)).toThrow(
    `GOAL_SHELL_COPILOT is "${chosen}", which ${fault}. Point it at the Copilot CLI, or unset it.`,
  );
});
