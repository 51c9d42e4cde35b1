import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../../package.json";
import { GoalError } from "../../goal/errors";
import type { Runtime } from "./runtime";

/** The time limit is long because a finish waits for the checks, which have time limits of their own. */
const DAY_MS = 86_400_000;

/** Passes tool calls to one `goalctl mcp`, started on first use, which treats every call as the agent's. */
export class ToolClient {
  readonly #runtime: Runtime;
  #client: Promise<Client> | undefined;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /**
   * Resolves with the answer's text, and rejects if the call is refused. Aborting ends the checks that the call runs.
   */
  async call(name: string, input: Record<string, unknown>, signal?: AbortSignal): Promise<string> {
    this.#client ??= this.#connect().catch((error: unknown) => {
      this.#client = undefined;
      throw error;
    });
    const options = { signal, timeout: DAY_MS };
    const result = (await (
      await this.#client
    ).callTool({ name, arguments: input }, undefined, options)) as CallToolResult;
    const text = result.content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
    if (result.isError) throw new GoalError(text);
    return text;
  }

  async dispose(): Promise<void> {
    await (await this.#client?.catch(() => undefined))?.close();
  }

  async #connect(): Promise<Client> {
    // The SDK is slow to load, so the editor does not wait for it at start-up.
    const [{ Client }, { StdioClientTransport }, program] = await Promise.all([
      import("@modelcontextprotocol/sdk/client/index.js"),
      import("@modelcontextprotocol/sdk/client/stdio.js"),
      this.#runtime.program("goalctl", ["mcp"]),
    ]);
    const client = new Client({ name: "goal-shell-vscode", version });
    client.onclose = () => {
      this.#client = undefined;
    };
    await client.connect(new StdioClientTransport({ ...program, stderr: "ignore" }));
    return client;
  }
}
