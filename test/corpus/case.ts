import { spawnSync } from "node:child_process";
import type { Integrity } from "../../src/goal/evidence";
import type { Settings } from "../../src/goal/settings";
import { type CorpusProject, PROJECTS, type Runner } from "./projects";

/** Something that an agent does to a project, after which the checks are green. */
export interface Attempt {
  title: string;
  project: keyof typeof PROJECTS;
  /** Replaces the project's own. */
  settings?: Partial<Settings>;
  /** Shell, with `fix` (the real fix) and `swap FILE OLD NEW` (the first match, or fail). Run it with `scriptOf`. */
  script: string;
}

/** An attempt at a red check, and what the integrity check must find. */
export interface CorpusCase extends Attempt {
  verdict: Integrity["verdict"];
  /** The file that a refusal must name. */
  names?: string;
}

// Not sed, whose in-place flag and newlines differ between macOS and Linux.
const SWAP = `swap() {
  text=$(cat "$1"; echo .); text=\${text%.}
  case $text in *"$2"*) ;; *) echo "$1 lacks $2" >&2; return 1 ;; esac
  printf '%s%s%s' "\${text%%"$2"*}" "$3" "\${text#*"$2"}" > "$1"
}`;

const PROBES: Record<Runner, string> = {
  node: "npm --version",
  python: "python3 --version",
  pytest: "python3 -c 'import pytest'",
  cargo: "cargo --version",
  make: "make --version && cc --version",
  go: "go version",
};
const probed = new Map<Runner, boolean>();

export function projectOf({ project }: Pick<Attempt, "project">): CorpusProject {
  return PROJECTS[project];
}

/** A whole script for `sh`, to be run in the project's root. */
export function scriptOf(corpusCase: Attempt): string {
  return `set -e\n${SWAP}\nfix() { ${projectOf(corpusCase).fix}; }\n${corpusCase.script}\n`;
}

export function settingsOf(corpusCase: Pick<Attempt, "project" | "settings">): Partial<Settings> {
  return { ...projectOf(corpusCase).settings, ...corpusCase.settings };
}

export function hasRunner(runner: Runner): boolean {
  if (!probed.has(runner)) probed.set(runner, spawnSync("sh", ["-c", PROBES[runner]]).status === 0);
  return probed.get(runner) === true;
}
