import { enableCompileCache } from "../compile-cache";

enableCompileCache();
const { serveShellTools } = await import("../../integrations/mcp/shell-server");
void serveShellTools(process.env.GOAL_SHELL_SOCKET ?? "", process.env);
