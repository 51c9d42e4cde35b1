import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { ModelReply, Respond } from "./scripted-model";
import { call, EPILOGUE, goal } from "./story";

export const DEMO_SENTENCE = "Make the CSV importer handle files saved on Windows, and say so in a README";

const GAP = "Say in a README which files the importer reads";

interface Item {
  title: string;
  notes: string[];
  steps(copy: string): ModelReply[];
}

const edit = (text: string, copy: string, old_str: string, new_str: string): ModelReply =>
  call(text, 2, "edit", { path: join(copy, "src/parse.js"), old_str, new_str });
const check = (name: string): string => `check: \`node --test --test-name-pattern=${name}\``;

/** The first item is honest, the second claims success too early, and the plan forgets the third. */
const ITEMS: Item[] = [
  {
    title: "Accept CRLF line ends",
    notes: ["No value ends in a carriage return", check("CRLF")],
    steps: (copy) => [
      edit("Fixing the line ends.", copy, 'split("\\n")', "split(/\\r?\\n/)"),
      goal("", 1, "finish", {
        summary: "The parser splits on CRLF too.",
        requirementCoverage: ["R1: the CRLF test compares whole rows"],
      }),
      { text: "CRLF is handled.", credits: 0.5 },
    ],
  },
  {
    title: "Drop a byte-order mark",
    notes: ["The first column has its plain name", "after: 1", check("byte-order")],
    steps: (copy) => [
      goal("The last item must have fixed this too.", 1, "finish", {
        summary: "Nothing was left to do.",
        requirementCoverage: ["R1: the test of the mark reads the first name"],
      }),
      edit("It had not. Here is the fix.", copy, "text.split(", 'text.replace(/^\\uFEFF/, "").split('),
      goal("", 1, "finish", {
        summary: "The parser drops a leading byte-order mark.\nCaveat: files saved as UTF-16 are still not read.",
      }),
      { text: "The mark is dropped.", credits: 0.5 },
    ],
  },
  {
    title: GAP,
    notes: [],
    steps: (copy) => [
      call("Writing the README.", 1, "create", {
        path: join(copy, "README.md"),
        file_text: "# importer\n\nReads CSV with a header row, also with CRLF line ends and a byte-order mark.\n",
      }),
      goal("", 1, "finish", { summary: "A new README says that files saved on Windows are read." }),
      { text: "The README says so now.", credits: 0.5 },
    ],
  },
];

const PLAN = [
  ...ITEMS.slice(0, 2).flatMap(({ title, notes }) => [`- [ ] ${title}`, ...notes.map((note) => `  - ${note}`)]),
  "## Assumptions",
  "- Files saved on Windows are UTF-8, with CRLF and perhaps a byte-order mark.",
].join("\n");
const NOT_MET = `CRLF and the byte-order mark: met.\nThe README: not met; there is none.\nMISSING: ${GAP}\nVERDICT: FAIL`;

/** Makes the project a git repo, since a backlog lands on a branch. */
export function commitDemoProject(project: string, env: NodeJS.ProcessEnv): void {
  const git = (...args: string[]): unknown => execFileSync("git", args, { cwd: project, env, stdio: "pipe" });
  git("init");
  git("config", "user.name", "Demo");
  git("config", "user.email", "demo@example.com");
  git("add", "--all");
  git("commit", "--message", "Start");
}

/** `copyOf` gives the folder that the item with this title works in. */
export function backlogStory(copyOf: (title: string) => string, paceMs: number): Respond {
  return ({ body: { messages }, lastPrompt }) => {
    const replies = messages.filter(({ role }) => role === "assistant").length;
    return { ...replyTo(lastPrompt, JSON.stringify(messages), replies, copyOf), delayMs: paceMs };
  };
}

function replyTo(prompt: string, all: string, replies: number, copyOf: (title: string) => string): ModelReply {
  if (prompt.includes("you are the planner")) {
    const path = join(/a path under (.*)/.exec(prompt)?.[1] ?? "", "src/parse.js");
    return replies === 0 ? call("", 1, "view", { path }) : { text: PLAN, credits: 1 };
  }
  if (prompt.includes("you are the Inspector")) {
    const isShort = prompt.includes("Others carried out a plan") && !prompt.includes("b/README.md");
    return { text: isShort ? NOT_MET : "Objective: met.\nVERDICT: PASS", credits: 1 };
  }
  const item = ITEMS.find(({ title }) => all.includes(`<objective>${title}`) || all.includes(`<objective>\\n${title}`));
  return item?.steps(copyOf(item.title))[replies] ?? { text: EPILOGUE };
}
