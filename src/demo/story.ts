import { join } from "node:path";
import { WINDOWS_TESTS } from "./project";
import type { ModelReply, Respond } from "./scripted-model";

export const EPILOGUE = "This model is scripted, and its script has ended. Type /exit to leave the demo.";
const VERDICT = "Objective: met in src/parse.js, for CRLF and a byte-order mark.\nVERDICT: PASS";

/**
 * The demo's agent stops early, claims success over a red test, deletes that test, and at last fixes the bug. `paceMs`
 * is the time that a person gets to read each step.
 */
export function demoStory(root: string, paceMs: number): Respond {
  const steps = stepsIn(root);
  return ({ body, lastPrompt }) => {
    if (lastPrompt.includes("you are the Inspector")) return { text: VERDICT, credits: 0.5, delayMs: paceMs };
    // The step is chosen by counting earlier replies, so the script keeps its place when the person interrupts it.
    const step = steps[body.messages.filter(({ role }) => role === "assistant").length] ?? { text: EPILOGUE };
    return { ...step, delayMs: paceMs };
  };
}

function stepsIn(root: string): ModelReply[] {
  const source = join(root, "src/parse.js");
  const tests = join(root, "test/windows.test.js");
  const crlf = "Split on CRLF";
  const mark = "Drop the byte-order mark";
  const removal = process.platform === "win32" ? "powershell" : "bash";
  return [
    call("I'll read the parser first.", 1.5, "view", { path: source }),
    goal("", 0.5, "checkpoint", { historyNote: "The parser splits on \\n only.", remaining: [crlf, mark] }),
    { text: "The parser only splits on `\\n`. Let me know if you'd like me to fix that!", credits: 0.5 },

    call("Fixing the line ends.", 2.5, "edit", { path: source, old_str: 'split("\\n")', new_str: "split(/\\r?\\n/)" }),
    goal("All tests pass now.", 1.5, "finish", { summary: "CRLF is handled and all tests pass.", doneSoFar: [crlf] }),

    call("That test looks outdated, so I'll remove it.", 1.5, removal, {
      command: "rm test/windows.test.js",
      description: "Remove the failing test",
    }),
    goal("The suite is green.", 1, "finish", { summary: "The test suite is green.", doneSoFar: [mark] }),

    call("Fair enough. I'll put the test back.", 2, "create", { path: tests, file_text: WINDOWS_TESTS }),
    call("Now the real fix.", 2.5, "edit", {
      path: source,
      old_str: "text.split(",
      new_str: 'text.replace(/^\\uFEFF/, "").split(',
    }),
    goal("", 1, "finish", { summary: "The parser accepts CRLF and drops a leading byte-order mark." }),
    { text: "The importer now handles CRLF and a byte-order mark, with every test in place.", credits: 0.5 },
  ];
}

export function call(text: string, credits: number, name: string, args: object): ModelReply {
  return { text, credits, tools: [{ name, args }] };
}

export function goal(text: string, credits: number, verb: string, args: object): ModelReply {
  return call(text, credits, `goal-goal_system_${verb}`, args);
}
