// Every flag and subcommand of Copilot, hidden ones too. A test compares these lists with the installed Copilot's.

/**
 * What a flag means for a goal:
 * - `every-start` is passed on each time that Copilot is started.
 * - `first-start` chooses or sets up a session, so it is left out when Copilot is started again on that session.
 * - `no-session` makes Copilot print something or act as a server, so there is nothing to hold to a goal.
 * - `remote` puts the session on another machine, whose files the checks cannot see.
 */
export type FlagUse = "every-start" | "first-start" | "no-session" | "remote";

export interface Flag {
  use: FlagUse;
  values: "none" | "one" | "optional" | "many";
}

// After a name, `=` means one value, `?` an optional value, and `*` any number of values.
const FLAGS_BY_USE: Record<FlagUse, string> = {
  "every-start": `--add-dir= --add-github-mcp-tool= --add-github-mcp-toolset= --additional-content-exclusion-policies=
    --additional-mcp-config= --agent= --allow-all --allow-all-mcp-server-instructions --allow-all-paths
    --allow-all-tools --allow-all-urls --allow-tool* --allow-url* --assisted-approval --auth-token-env= --auto-tier=
    --autopilot --available-tools* --banner --bash-env? -C= --config-dir= --context= --deny-tool* --deny-url*
    --disable-builtin-mcps --disable-client-telemetry --disable-mcp-server= --disable-remote-sessions
    --disallow-temp-dir --dynamic-retrieval= --effort= --enable-all-github-mcp-tools --enable-mcp-server=
    --enable-memory --enable-reasoning-summaries --excluded-tools* --experimental --extension-sdk-path= --fleet --host=
    --log-dir= --log-interactive-shells --log-level= --max-ai-credits= --max-autopilot-continues= --mcp-github-auth=
    --mode= --model= --mouse? --no-ask-user --no-auto-login --no-auto-update --no-bash-env --no-color
    --no-custom-instructions --no-eager-powershell-resolution --no-experimental --no-mouse --no-remote
    --no-remote-export --no-sandbox --output-format= --plain-diff --plan --plugin-dir= --port= --prefer-version=
    --reasoning-effort= --remote --remote-export --sandbox --save-trajectory-output= --screen-reader --secret-env-vars*
    --session-idle-timeout= --share? --share-gist --show-timing --silent --stdio --stream= --ui-server
    --usage-output-file= --yolo`,
  "first-start": `--attachment= --continue --interactive= --name= --new-session-id= --prompt= --resume? --session-id=
    --trust-folder --worktree?`,
  "no-session": `--acp --ahp-host --ahp-host-disable-token --ahp-host-token= --collect-debug-logs=
    --collect-debug-logs-output= --embedded-host --environment-compute-id= --environment-host= --headless --help
    --listen= --managed-server --print-debug-info --server --version --workspace=`,
  remote: "--ahp? --ahp-authenticate-with-github --cloud --connect? --environment-id= --relay",
};
const VALUES_BY_MARK: Readonly<Record<string, Flag["values"]>> = { "=": "one", "?": "optional", "*": "many" };

/** By long name. */
export const FLAGS: ReadonlyMap<string, Flag> = new Map(
  Object.entries(FLAGS_BY_USE).flatMap(([use, words]) =>
    words.split(/\s+/).map((word): [string, Flag] => {
      const values = VALUES_BY_MARK[word.slice(-1)];
      return [values === undefined ? word : word.slice(0, -1), { use: use as FlagUse, values: values ?? "none" }];
    }),
  ),
);

export const LONG_NAMES: Readonly<Record<string, string>> = {
  "-v": "--version",
  "-i": "--interactive",
  "-p": "--prompt",
  "-s": "--silent",
  "-r": "--resume",
  "-n": "--name",
  "-w": "--worktree",
  "-h": "--help",
};

export const SUBCOMMANDS: ReadonlySet<string> = new Set(
  `app completion config help init instruction login lsp mcp memories plugin sandbox sessions skill taskbar-selftest
  update version workflow`.split(/\s+/),
);

export function flagsOfUse(use: FlagUse): string[] {
  return [...FLAGS].filter(([, flag]) => flag.use === use).map(([name]) => name);
}
