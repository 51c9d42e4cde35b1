import { enableCompileCache } from "../compile-cache";

enableCompileCache();
void import("../../integrations/mcp/shell-server").then(({ serveShellTools }) =>
  serveShellTools(process.env.GOAL_SHELL_SOCKET ?? "", process.env),
);
