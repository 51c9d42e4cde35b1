import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Reply } from "../../engine/requests";

/** A reply as a tool's result, in text alone. */
export function textResult(reply: Reply): CallToolResult {
  return { isError: !reply.ok, content: [{ type: "text", text: reply.ok ? reply.text : reply.error }] };
}

/** With the goal as data. The text is there too, since a client may show its model nothing else. */
export function structuredResult(reply: Reply): CallToolResult {
  return { ...textResult(reply), structuredContent: { ...reply } };
}

/** Copilot CLI gives its model the text and then the data, and the user pays for both on every later call. */
export function briefResult(reply: Reply): CallToolResult {
  const goal = reply.goal ? { id: reply.goal.id, status: reply.goal.status } : null;
  return {
    ...textResult(reply),
    structuredContent: reply.ok ? { ok: true, goal, action: reply.action } : { ok: false },
  };
}
