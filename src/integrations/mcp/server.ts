import { resolve } from "node:path";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { Mutex } from "async-mutex";
import { version } from "../../../package.json";
import { agentSessionId } from "../../agent/copilot/environment";
import type { Reply } from "../../engine/requests";
import { GoalError } from "../../goal/errors";
import { oneLine } from "../../goal/text";
import { type Call, type Caller, callGoal } from "../requests/goal-service";
import { briefResult, structuredResult } from "./result";
import { goalTools, type ToolArguments, type ToolSet } from "./tools";

export interface GoalServerOptions extends Pick<Caller, "cwd" | "env" | "onNotice"> {
  tools?: ToolSet;
  /** The tools are listed even inside a Copilot to which goal-shell already gives its own. */
  always?: boolean;
  /** Wraps each call, and may refuse it, change it or do other work first. `meta` is the request's `_meta`. */
  guard?: (call: Call, next: (call: Call) => Promise<Reply>, meta: Record<string, unknown>) => Promise<Reply>;
}

/** Clients give up on a silent call, some within a minute, and each notification restarts their clock. */
const PROGRESS_EVERY_MS = 5000;

/** Makes the server of the goal tools for any MCP client. The caller connects it to a transport. */
export function createGoalServer(options: GoalServerOptions): Server {
  const { env, guard = (call, next) => next(call) } = options;
  const listsNoTools = Boolean(env.GOAL_SHELL_SOCKET) && !options.always;
  const inCopilot = agentSessionId(env) !== undefined;
  const tools = listsNoTools ? [] : goalTools(options.tools ?? "full", inCopilot);
  const resultOf = inCopilot ? briefResult : structuredResult;
  // A model sends calls in parallel, but a checkpoint must be saved before the finish that follows it.
  const calls = new Mutex();

  const server = new Server({ name: "goal", version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(({ definition }) => definition) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const { name, arguments: args = {}, _meta: meta = {} } = params;
    const { progressToken } = meta;
    const progress = startProgress((progress, message) => {
      if (progressToken === undefined) return;
      sendNotification({ method: "notifications/progress", params: { progressToken, progress, message } }).catch(
        () => {},
      );
    });
    try {
      const tool = tools.find(({ definition }) => definition.name === name);
      if (tool === undefined) throw new GoalError(`There is no tool ${oneLine(name, 80)}.`);
      const call: Call = {
        ...callerOf(args, options),
        ...tool.translate(args),
        via: "tool",
        signal,
        onProgress: progress.tell,
      };
      const answer = (): Promise<Reply> => guard(call, callGoal, meta);
      return resultOf(await (call.verb === "status" ? answer() : calls.runExclusive(answer)));
    } catch (error) {
      if (!(error instanceof GoalError)) throw error;
      return resultOf({ ok: false, error: error.message });
    } finally {
      progress.stop();
    }
  });
  return server;
}

function callerOf(args: ToolArguments, { cwd, env, onNotice }: GoalServerOptions): Caller {
  const given = (key: string): string | undefined => {
    const value = args[key] ?? "";
    if (typeof value !== "string") throw new GoalError(`${key} must be text. Nothing was saved.`);
    return value || undefined;
  };
  const mayMove = env.GOAL_SYSTEM_ALLOW_PATH_OVERRIDES === "1";
  return {
    actor: "agent",
    sessionId: given("sessionId") ?? agentSessionId(env) ?? env.GOAL_SYSTEM_SESSION_ID,
    cwd: resolve(cwd, given("cwd") ?? "."),
    env,
    predecessor: mayMove ? { home: given("home"), stateRoot: given("stateRoot") } : undefined,
    onNotice,
  };
}

function startProgress(send: (progress: number, message: string) => void): { tell(text: string): void; stop(): void } {
  let count = 0;
  let latest = "Working";
  const timer = setInterval(() => send(++count, latest), PROGRESS_EVERY_MS);
  return {
    tell(text): void {
      latest = text;
      send(++count, text);
    },
    stop: () => clearInterval(timer),
  };
}
