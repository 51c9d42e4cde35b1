// A check or a hook runs the agent's code, so it gets no variable that Copilot keeps from the agent's shell.

/** Holds the names that the person gave to `--secret-env-vars`. */
const NAMED = "GOAL_SHELL_WITHHELD";
/** Copilot lets GITHUB_TOKEN and GH_TOKEN through unless they are named. */
const COPILOTS_OWN =
  /^(?:(?:GITHUB_)?COPILOT_\w*(?:TOKEN|KEY|HEADERS|NONCE)|(?:OPENAI|AZURE_OPENAI|ANTHROPIC)_API_KEY|GITHUB_(?:PERSONAL_ACCESS|MCP_SERVER)_TOKEN|CAPI_HMAC_KEY\w*)$/;

export function withCredentialNames(env: NodeJS.ProcessEnv, names: readonly string[]): NodeJS.ProcessEnv {
  return names.length === 0 ? env : { ...env, [NAMED]: [...new Set([...namedIn(env), ...names])].join() };
}

export function credentialNames(env: NodeJS.ProcessEnv): string[] {
  const named = namedIn(env);
  return Object.keys(env).filter((name) => env[name] && (COPILOTS_OWN.test(name) || named.includes(name)));
}

/** Only the person picks a command, so one that names a credential is given it. */
export function withheldFrom(commands: readonly string[], env: NodeJS.ProcessEnv): string[] {
  const words = commands.flatMap((command) => command.split(/\W+/));
  return credentialNames(env).filter((name) => !words.includes(name));
}

export function withoutVariables(env: NodeJS.ProcessEnv, names: readonly string[]): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}

function namedIn(env: NodeJS.ProcessEnv): string[] {
  return env[NAMED]?.split(",") ?? [];
}
