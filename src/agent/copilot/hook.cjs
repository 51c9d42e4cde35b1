// Passes one of Copilot's hooks to goal-shell where curl cannot. It lies in the plugin's folder, which Copilot's
// sandbox shows. It always exits 0, since a failing hook denies the tool.
const options = { socketPath: process.env.GOAL_SHELL_SOCKET, method: "POST", path: `/hook/${process.argv[2]}` };
if (options.socketPath) {
  const request = require("node:http").request({ ...options, agent: false }, (answer) => {
    if (answer.statusCode === 200) answer.pipe(process.stdout);
    else answer.resume();
    answer.on("error", () => {});
  });
  process.stdin.pipe(request.on("error", () => process.exit(0)));
}
