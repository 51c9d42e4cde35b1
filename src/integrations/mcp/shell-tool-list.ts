import * as z from "zod/mini";

export const TOOL_PREFIX = "goal_system_";

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: { type: "object"; [keyword: string]: unknown };
  annotations?: { readOnlyHint: true };
}

const text = z.optional(z.string());
const texts = z.optional(z.array(z.string()));

/**
 * Copilot is given these tools under goal-shell. Every word here is paid for on every model call, so they show only the
 * arguments that the agent needs. The engine accepts every argument of a report on each of them.
 */
export const SHELL_TOOLS: readonly ToolDefinition[] = [
  { ...defineTool("status", "Show the user's open goal, if any.", {}), annotations: { readOnlyHint: true } },
  defineTool("checkpoint", "Save progress on the open goal. remaining replaces the list.", {
    historyNote: text,
    doneSoFar: texts,
    remaining: texts,
    discoveredIssues: texts,
    issueResolutions: z.optional(
      z.array(z.object({ covers: z.array(z.string()), resolution: z.string(), evidence: z.array(z.string()) })),
    ),
  }),
  defineTool("finish", "Say that the open goal is done; that is then checked.", {
    summary: z.string(),
    doneSoFar: texts,
    requirementCoverage: texts,
    changedTests: texts,
  }),
  defineTool("block", "Stop the open goal on something that only the user can fix.", { blockers: z.array(z.string()) }),
];

export function defineTool(verb: string, description: string, shape: z.core.$ZodShape): ToolDefinition {
  const { $schema: _, ...schema } = z.toJSONSchema(z.object(shape), { io: "input" });
  return { name: `${TOOL_PREFIX}${verb}`, description, inputSchema: { ...schema, type: "object" } };
}
