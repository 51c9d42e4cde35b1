import { serveShellTools } from "../../integrations/mcp/shell-server";

void serveShellTools(process.env.GOAL_SHELL_SOCKET ?? "", process.env);
