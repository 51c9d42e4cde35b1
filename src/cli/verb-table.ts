import { DECIDE_VERBS } from "./decide-verbs";
import { CWD } from "./flags";
import { READ_VERBS } from "./read-verbs";
import { REPORT_VERBS } from "./report-verbs";
import { RUN_VERBS } from "./run-verbs";
import { SET_UP_VERBS } from "./set-up-verbs";
import type { Verb } from "./verb";

/**
 * To add a `goalctl` verb, add a row to its group and a file in verbs/. Each loads lazily, so `status` pays for no other.
 */
export const VERBS: readonly Verb[] = [
  ...RUN_VERBS,
  ...READ_VERBS,
  ...REPORT_VERBS,
  ...DECIDE_VERBS,
  ...SET_UP_VERBS,
  {
    name: "mcp",
    group: "Set up",
    summary: "Serve the goal tools over stdio to an MCP client",
    flags: [
      {
        names: ["--tools"],
        value: "SET",
        choices: ["full", "lean", "simple"],
        description: "Eight tools (the default), the same with short schemas, or three",
      },
      { names: ["--always"], description: "Serve them even inside a Copilot that goal-shell started" },
      CWD,
    ],
    examples: ["mcp", "mcp --tools simple"],
    load: async () => (await import("./verbs/mcp")).mcp,
  },
  {
    name: "completion",
    group: "Set up",
    summary: "Print a completion script for bash, zsh or fish",
    operands: "<shell>",
    words: ["bash", "zsh", "fish"],
    examples: [
      "completion bash > ~/.local/share/bash-completion/completions/goalctl",
      'completion zsh > "$fpath[1]/_goalctl"',
      "completion fish > ~/.config/fish/completions/goalctl.fish",
    ],
    load: async () => {
      const { completion } = await import("./verbs/completion");
      return (invocation) => completion(invocation, VERBS);
    },
  },
];
