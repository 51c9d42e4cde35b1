import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Reply } from "../../engine/requests";

export function textResult(reply: Reply): CallToolResult {
  return { isError: !reply.ok, content: [{ type: "text", text: reply.ok ? reply.text : reply.error }] };
}

/** Gives the goal as data and the text too, since a client may show its model nothing but the text. */
export function structuredResult(reply: Reply): CallToolResult {
  return { ...textResult(reply), structuredContent: { ...reply } };
}

/**
 * Keeps the data short: Copilot CLI gives its model both text and data, and the user pays for both on every later call.
 */
export function briefResult(reply: Reply): CallToolResult {
  const goal = reply.goal ? { id: reply.goal.id, status: reply.goal.status } : null;
  return {
    ...textResult(reply),
    structuredContent: reply.ok ? { ok: true, goal, action: reply.action } : { ok: false },
  };
}
