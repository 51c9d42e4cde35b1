import { type Config, loadConfig } from "../../config/load";
import { trustProject } from "../../config/trust";
import type { Engine } from "../../engine/engine";
import { sameOpenGoal, withConfig, withFlags } from "../../engine/opening-rules";
import { type GoalDraft, type GoalOptions, hasCommands, type SuggestedCheck } from "../../goal/settings";
import type { Panes } from "../../panes/panes";
import type { Host } from "../../runner/host/host";
import type { GivenGoal } from "../options";
import type { Chord, CurrentGoal } from "./current-goal";
import { idleGoals } from "./idle-goals";

type Before = (engine: Engine) => void;

interface Parts {
  env: NodeJS.ProcessEnv;
  host: Pick<Host, "open" | "take">;
  current: CurrentGoal;
  panes: Pick<Panes, "confirm" | "editGoal" | "notice">;
  chord: Chord;
  closing: AbortSignal;
  /** Whether Copilot would ask the person before it edits a file. */
  asksFirst(): boolean;
  onTrusted(config: Config): void;
  afterBaseline(engine: Engine): Promise<void>;
}

const ASKS_FIRST =
  "Copilot will ask before each edit and command, and wait for you. To walk away, type /allow-all first.";

export class Opening {
  /** The hash of the project config that the person chose not to trust. They are not asked about it again. */
  #declined: string | undefined;

  /** `flags` holds the goal flags that goal-shell was started with. */
  constructor(
    private readonly parts: Parts,
    private flags: GoalOptions = {},
  ) {}

  get warning(): string | undefined {
    return this.parts.asksFirst() ? ASKS_FIRST : undefined;
  }

  setForNextGoal(options: GoalOptions): void {
    this.flags = { ...this.flags, ...options };
  }

  async prepare(): Promise<{ draft: GoalDraft; suggestions: SuggestedCheck[] }> {
    const [options, suggestions] = await Promise.all([this.defaults(), this.suggestions()]);
    return { draft: { objective: "", options }, suggestions };
  }

  async suggestions(): Promise<SuggestedCheck[]> {
    const { discoverChecks } = await import("../../checks/discover");
    return discoverChecks(this.parts.current.root);
  }

  /** Returns the config's options with the flags on top. Asks first about a project config that is not trusted. */
  async defaults(): Promise<GoalOptions> {
    return { ...(await this.#trustedConfig()).options, ...this.flags };
  }

  /** Starts the goal, with exactly the draft's options. */
  async start(draft: GoalDraft, before?: Before): Promise<void> {
    this.parts.closing.throwIfAborted();
    await this.parts.host.open(draft, this.parts.current.root, (engine) => {
      engine.workers.delegate(engine.goal.settings.workers > 1);
      before?.(engine);
    });
  }

  /** Starts a goal from the dialog, whose person is there to be asked about the baseline. */
  startFromDialog(draft: GoalDraft, before?: Before): Promise<void> {
    return this.start(draft, (engine) => {
      engine.evidence.afterBaseline = () => this.parts.afterBaseline(engine);
      before?.(engine);
    });
  }

  /** Starts the goal from the command line. If a goal with the same objective is open here, that one is resumed. */
  async startGiven({ suggested = [], ...given }: GivenGoal): Promise<void> {
    const { env, host, current } = this.parts;
    const { root } = current;
    const draft = withFlags(given, this.flags);
    const same = sameOpenGoal(idleGoals(env, root), draft, root);
    if (same !== undefined) {
      const { person, goal } = await host.take(same.id, null, ({ person }) => person.amend(draft));
      if (goal.status !== "review") await person.resume();
      return;
    }
    await this.startOrAsk(withConfig(draft, await this.defaults(), "shell"), suggested);
  }

  /** The person must see a suggested command before it runs, so a goal with no check of its own opens the dialog. */
  async startOrAsk(draft: GoalDraft, suggestions: SuggestedCheck[], before?: Before): Promise<void> {
    const { panes } = this.parts;
    const hasCheck = hasCommands({ ...draft.options, guard: [] });
    if (!hasCheck && suggestions.length > 0) {
      void panes.editGoal(draft, suggestions, (edited) => this.startFromDialog(edited, before), true);
      return;
    }
    await this.start(draft, before);
    if (!hasCheck) panes.notice(`With no check, nothing can prove this goal. ${this.parts.chord("goal")} adds one.`);
    else if (this.warning !== undefined) panes.notice(this.warning);
  }

  /** Makes a goal of the objective given to Copilot's autopilot. The turn is already running, so nothing is asked. */
  async adopt(objective: string): Promise<void> {
    const { env, current, panes } = this.parts;
    const { root, open } = current;
    if (open?.goal.delegated && open.goal.status === "active") return;
    if (open?.goal.objective === objective.trim()) return open.person.resume();
    const config = await loadConfig({ cwd: root, env });
    await this.start({ objective, options: { ...config.options, ...this.flags, workers: 1 } });
    panes.notice(`Autopilot's objective is now the goal. ${this.parts.chord("goal")} edits it and its checks.`);
  }

  async #trustedConfig(): Promise<Config> {
    const { env, current, panes, onTrusted } = this.parts;
    const project = { cwd: current.root, env };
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
    const trusted = await loadConfig(project);
    onTrusted(trusted);
    return trusted;
  }
}
