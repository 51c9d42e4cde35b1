import { discoverChecks } from "../checks/discover";
import { type Config, loadConfig } from "../config/load";
import { trustProject } from "../config/trust";
import type { Engine } from "../engine/engine";
import { termsOf } from "../engine/open-goal";
import { DEFAULT_SETTINGS, type GoalDraft, type GoalOptions, type SuggestedCheck } from "../goal/settings";
import { delegate } from "./background";
import { idleGoals } from "./idle-goals";
import type { Shell } from "./shell";

/** What is done to a new goal before any work on it. */
type Before = (engine: Engine) => void;

/** The ways that a new goal comes about. */
export class Opening {
  /** The goal flags that goal-shell was started with, and what was `set` while no goal was open. */
  flags: GoalOptions;
  readonly #shell: Shell;
  /** The project config that the person chose not to trust; they are not asked about it again. */
  #declined: string | undefined;

  constructor(shell: Shell) {
    this.#shell = shell;
    this.flags = shell.options.options ?? {};
  }

  /** What the goal dialog starts with. */
  async prepare(): Promise<{ draft: GoalDraft; suggestions: SuggestedCheck[] }> {
    const [options, suggestions] = await Promise.all([this.defaults(), discoverChecks(this.#shell.root)]);
    return { draft: { objective: "", options }, suggestions };
  }

  /** The config's options with the flags on top. Asks first about a project config that is not trusted. */
  async defaults(): Promise<GoalOptions> {
    return { ...(await this.#trustedConfig()).options, ...this.flags };
  }

  /** Starts the goal, with exactly the draft's options. */
  async start(draft: GoalDraft, before?: Before): Promise<void> {
    this.#shell.closing.throwIfAborted();
    await this.#shell.host.open(draft, this.#shell.root, (engine) => {
      if (engine.goal.settings.workers > 1) delegate(engine);
      before?.(engine);
    });
  }

  /** The goal of the command line. One that is open here with the same objective goes on, and is not doubled. */
  async startGiven({ suggested = [], ...given }: GoalDraft & { suggested?: SuggestedCheck[] }): Promise<void> {
    const { host, root, options } = this.#shell;
    const require = [...(given.options.require ?? []), ...(this.flags.require ?? [])];
    const own = { ...given.options, ...this.flags, ...(require.length > 0 && { require }) };
    const { objective } = termsOf(given, DEFAULT_SETTINGS);
    const same = idleGoals(options.env, root).find((goal) => goal.cwd === root && goal.objective === objective);
    if (same !== undefined) {
      const { person, goal } = await host.take(same.id, null, ({ person }) => person.amend({ ...given, options: own }));
      if (goal.status !== "review") await person.resume();
      return;
    }
    await this.startOrAsk({ ...given, options: { ...(await this.defaults()), ...own } }, suggested);
  }

  /** A suggested command runs only once the person has seen it, so a goal with no check of its own goes by the dialog. */
  async startOrAsk(draft: GoalDraft, suggestions: SuggestedCheck[], before?: Before): Promise<void> {
    const { panes } = this.#shell;
    const hasCheck = (draft.options.check?.length ?? 0) > 0;
    if (!hasCheck && suggestions.length > 0) {
      void panes.editGoal(draft, suggestions, (edited) => this.start(edited, before));
      return;
    }
    await this.start(draft, before);
    if (!hasCheck) panes.notice(`With no check, nothing can prove this goal. ${this.#shell.chord("goal")} adds one.`);
  }

  /** Takes on what the person gave Copilot's own autopilot. The turn is running, so nothing is asked. */
  async adopt(objective: string): Promise<void> {
    const { root, options, panes, open } = this.#shell;
    if (open?.goal.delegated && open.goal.status === "active") return;
    if (open?.goal.objective === objective.trim()) return open.person.resume();
    const config = await loadConfig({ cwd: root, env: options.env });
    await this.start({ objective, options: { ...config.options, ...this.flags, workers: 1 } });
    panes.notice(`Autopilot's objective is now the goal. ${this.#shell.chord("goal")} edits it and its checks.`);
  }

  async #trustedConfig(): Promise<Config> {
    const { root, options, panes } = this.#shell;
    const project = { cwd: root, env: options.env };
    const config = await loadConfig(project);
    const { untrusted } = config;
    if (untrusted === null || untrusted.hash === this.#declined) return config;
    const trusts = await panes.confirm({
      title: "Trust this project's config?",
      text: `${untrusted.path} asks for the following. Commands would run outside Copilot's permission prompts.`,
      details: [...untrusted.commands.map(({ role, command }) => `${role}: ${command}`), ...untrusted.settings],
      yes: "Trust it until it changes",
      no: "Go on without it",
    });
    if (!trusts) {
      this.#declined = untrusted.hash;
      return config;
    }
    await trustProject({ ...project, hash: untrusted.hash });
    this.#shell.setup.config = await loadConfig(project);
    return this.#shell.setup.config;
  }
}
