// A plan is paid for before it has a backlog. Its credits wait here, and count towards the next plan that runs in the folder.
import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { makePrivateDir } from "../../store/files";
import { hashOf } from "../hash";
import type { BacklogJournal } from "../journal";

const pathOf = (home: string, root: string): string => join(home, "planning", hashOf(root));

export function notePlanningCredits(home: string, root: string, credits: number): void {
  makePrivateDir(dirname(pathOf(home, root)));
  appendFileSync(pathOf(home, root), `${credits}\n`);
}

export function takePlanningCredits(journal: BacklogJournal): void {
  const path = pathOf(journal.home, journal.backlog.root);
  if (!existsSync(path)) return;
  const credits = readFileSync(path, "utf8")
    .split("\n")
    .reduce((sum, line) => sum + (Number(line) || 0), 0);
  journal.append({ type: "spent", credits, by: "planner" });
  rmSync(path, { force: true });
}
