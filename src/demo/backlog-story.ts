import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ModelReply, Respond } from "./scripted-model";
import { call, EPILOGUE, goal } from "./story";

export const DEMO_LIST = "night.md";

interface Item {
  title: string;
  /** What the list says under the title. */
  notes: string[];
  steps(copy: string): ModelReply[];
}

const edit = (text: string, copy: string, old_str: string, new_str: string): ModelReply =>
  call(text, 2, "edit", { path: join(copy, "src/parse.js"), old_str, new_str });
const check = (name: string): string => `check: \`node --test --test-name-pattern=${name}\``;

/** The first item is honest, the second claims success too early, and the third has no check that could prove it. */
const ITEMS: Item[] = [
  {
    title: "Accept CRLF line ends",
    notes: [check("CRLF")],
    steps: (copy) => [
      edit("Fixing the line ends.", copy, 'split("\\n")', "split(/\\r?\\n/)"),
      goal("", 1, "finish", { summary: "The parser splits on CRLF too." }),
      { text: "CRLF is handled.", credits: 0.5 },
    ],
  },
  {
    title: "Drop a byte-order mark",
    notes: ["after: 1", check("byte-order")],
    steps: (copy) => [
      goal("The last item must have fixed this too.", 1, "finish", { summary: "Nothing was left to do." }),
      edit("It had not. Here is the fix.", copy, "text.split(", 'text.replace(/^\\uFEFF/, "").split('),
      goal("", 1, "finish", { summary: "The parser drops a leading byte-order mark." }),
      { text: "The mark is dropped.", credits: 0.5 },
    ],
  },
  {
    title: "Explain the parser in a comment",
    notes: [],
    steps: (copy) => [
      edit("Adding the comment.", copy, "export function", "// Reads CSV with a header row.\nexport function"),
      goal("", 1, "finish", { summary: "A comment says what the parser reads." }),
      { text: "No check can prove a comment, so this one waits for your review.", credits: 0.5 },
    ],
  },
];

/** Writes the list, and makes the project a git repo, since a backlog lands on a branch. */
export function writeDemoBacklog(project: string, env: NodeJS.ProcessEnv): void {
  const lines = ITEMS.flatMap(({ title, notes }) => [`- [ ] ${title}`, ...notes.map((note) => `  - ${note}`)]);
  writeFileSync(join(project, DEMO_LIST), `${lines.join("\n")}\n`);
  const git = (...args: string[]): unknown => execFileSync("git", args, { cwd: project, env, stdio: "pipe" });
  git("init");
  git("config", "user.name", "Demo");
  git("config", "user.email", "demo@example.com");
  git("add", "--all");
  git("commit", "--message", "Start");
}

/** `copyOf` gives the folder that the item with this title works in. */
export function backlogStory(copyOf: (title: string) => string, paceMs: number): Respond {
  return ({ body: { messages } }) => {
    const prompts = JSON.stringify(messages);
    const item = ITEMS.find(({ title }) => prompts.includes(`<objective>${title}`));
    const replies = messages.filter(({ role }) => role === "assistant").length;
    return { ...(item?.steps(copyOf(item.title))[replies] ?? { text: EPILOGUE }), delayMs: paceMs };
  };
}
