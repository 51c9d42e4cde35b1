export const MORNING_ACTIONS = ["show", "approve", "reject", "drop", "merge", "pr"] as const;
export const BACKLOG_ACTIONS = [
  "run",
  "status",
  "review",
  "report",
  "stop",
  "retry",
  "skip",
  ...MORNING_ACTIONS,
  "export",
  "import",
] as const;

export const OWN_FLAGS: Readonly<Record<string, readonly (keyof BacklogFlags)[]>> = {
  approve: ["note"],
  reject: ["keepTests"],
  merge: ["squash", "toAgent"],
};

export interface BacklogFlags {
  branch?: string;
  jobs?: string;
  totalCredits?: string;
  totalTime?: string;
  acceptChecks?: boolean;
  dryRun?: boolean;
  background?: boolean;
  force?: boolean;
  forget?: boolean;
  item?: string;
  results?: string;
  note?: string;
  keepTests?: boolean;
  squash?: boolean;
  toAgent?: boolean;
  cwd?: string;
}
