export const BACKLOG_ACTIONS = ["run", "status", "report", "stop", "retry", "skip", "export", "import"] as const;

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
  cwd?: string;
}
