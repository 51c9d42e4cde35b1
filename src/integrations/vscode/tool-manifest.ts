import { TOOL_PREFIX } from "../mcp/shell-tool-list";
import { goalTools } from "../mcp/tools";

export interface ToolContribution {
  name: string;
  displayName: string;
  /** The person types this after `#`, as in `#goalStatus`. */
  toolReferenceName: string;
  modelDescription: string;
  userDescription: string;
  canBeReferencedInPrompt: true;
  icon: string;
  when: string;
  inputSchema: object;
}

/** The manifest's `languageModelTools` are the tools of `goalctl mcp`, which answers their calls. */
export function toolContributions(): ToolContribution[] {
  return goalTools("full", false).map(({ definition: { name, description, inputSchema } }) => {
    const verb = name.slice(TOOL_PREFIX.length).replace(/^./, (letter) => letter.toUpperCase());
    return {
      name,
      displayName: `Goal: ${verb}`,
      toolReferenceName: `goal${verb}`,
      modelDescription: description,
      userDescription: description,
      canBeReferencedInPrompt: true,
      icon: "$(target)",
      when: "config.goalShell.chatTools",
      inputSchema,
    };
  });
}
