// Passes one of Copilot's hooks to goal-shell where curl cannot. It always exits 0, since a failing hook denies the
// tool.
import { buffer } from "node:stream/consumers";
import { post } from "../../runner/socket/client";

const answer = await buffer(process.stdin)
  .then((payload) => post(process.env.GOAL_SHELL_SOCKET ?? "", `/hook/${process.argv[2]}`, payload))
  .catch(() => "{}");
process.stdout.write(answer);
