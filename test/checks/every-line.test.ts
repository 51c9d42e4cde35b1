import { expect, test } from "vitest";
import { runCommand } from "../../src/checks/run-command";
import { env, workspace } from "../proof/workspace";

test.each([
  ["false\ntrue", 1],
  ["! true\ntrue", 1],
  ["(exit 3) && true\r\n\r\n# a comment\r\ntrue\r\n", 3],
  ["for n in 1 2; do\n  test $n = 2\ndone", 1],
  ["false; true", 0],
  ["x='a\nb'\ntest \"$x\" = \\\n  'a\nb' &&\n  true\nif false; then\n  false\nfi", 0],
  ["test $(wc -l <<END\none\ntwo\nEND\n) = 2\ngrep -c . <<END | grep -qx 1\none\nEND\ntrue", 0],
])("the check %j exits %i", async (command, exitCode) => {
  const { root, dir } = workspace({}, { setUp: "" });
  expect(await runCommand(command, { cwd: root, env, folder: dir, timeoutMs: 0 })).toMatchObject({ exitCode });
});
