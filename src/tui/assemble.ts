// This is the only file that knows all the parts of the shell. Each part is given just what it uses.

import { createCopilot } from "../agent/copilot/copilot";
import { launchOf } from "../agent/copilot/lasting-flags";
import type { Agent } from "../agent/port";
import { saveLayout } from "../config/preferences";
import { learnSecretsAround } from "../config/secret-sources";
import type { Engine } from "../engine/engine";
import { shownWait } from "../goal/view";
import type { PaneActions } from "../panes/actions";
import type { ColourDepth } from "../panes/draw/palette";
import { chord as chordOf } from "../panes/hints";
import { Panes } from "../panes/panes";
import { Host } from "../runner/host/host";
import { recordLaunch } from "../runner/record-launch";
import type { PtyChild } from "../terminal/child";
import { Compositor } from "../terminal/compositor";
import type { Terminal } from "../terminal/terminal";
import { watchForVerdicts } from "../trail/watch-for-verdicts";
import { Backlogs } from "./backlog/backlogs";
import { Focus } from "./copilot/focus";
import { InteractiveCopilot } from "./copilot/interactive-copilot";
import type { CopilotLauncher } from "./copilot/launcher";
import { CopilotMoves } from "./copilot/moves";
import { Restarts } from "./copilot/restarts";
import { Commands } from "./goals/commands";
import { type Chord, CurrentGoal } from "./goals/current-goal";
import { Offers } from "./goals/offers";
import { askAboutOldFailures } from "./goals/old-failures";
import { Opening } from "./goals/opening";
import { paneActions } from "./goals/pane-actions";
import { Resuming } from "./goals/resuming";
import { Sessions } from "./goals/sessions";
import { runInBackground, Workers } from "./goals/workers";
import { InputRouter } from "./input-router";
import { InterviewFlow } from "./interview/interview-flow";
import { Keeping } from "./kept/keeping";
import type { ShellOptions } from "./options";
import { Notifier } from "./output/notifications";
import { drawPanes, PaneUpdates } from "./output/pane-updates";
import { ScreenReader } from "./output/screen-reader";
import type { Setup } from "./setup";
import { Tasks } from "./tasks";

/** What exists before the app is put together. `child` is a Copilot that is already starting. */
export interface Started {
  options: ShellOptions;
  setup: Setup;
  launcher: CopilotLauncher;
  child: PtyChild;
  terminal: Terminal;
}

export interface App {
  compositor: Compositor;
  host: Host;
  restarts: Restarts;
  notifier: Notifier;
  keeping: Pick<Keeping, "idle">;
  /** Starts the goal that was given, or offers one that was left open. */
  begin(): void;
  /** Stops drawing, cancels every dialog, and lets running work end. Resolves with what to print of a backlog. */
  close(): Promise<string>;
}

export async function assemble({ options, setup, launcher, child, terminal }: Started): Promise<App> {
  const { env, copilotArgs } = options;
  const { bindings } = setup;
  const { screenReader } = launcher.args;
  const chord: Chord = (action) => chordOf(bindings, action);
  let { config } = setup;

  const compositor = new Compositor(child, terminal, { passthrough: screenReader });
  const copilot = new InteractiveCopilot(launcher.args, compositor);
  const { screen, input } = copilot;
  const agent = createCopilot(env, copilotArgs);
  learnSecretsAround(options.cwd, agent.env);
  const { children } = agent;
  // The Copilot in the main pane is noted with whichever goal it works on.
  const itemAgent = (): Agent | null => backlogs.agent && { ...backlogs.agent, children };
  const host: Host = await Host.start({
    launch: launcher.launch,
    link: copilot.link,
    agent,
    itemAgent,
    // A backlog runs the person's command once, at its end.
    get notify(): string | null {
      return itemAgent() === null ? config.notify : null;
    },
    runWorkers: (engine) => runInBackground(engine, itemAgent() ?? agent),
    onTake: (engine) => {
      watchForVerdicts(engine);
      recordLaunch(engine, launchOf("shell", copilotArgs));
    },
  });

  // The actions open dialogs in the panes, so they can only be filled in once the panes exist.
  const actions = {
    saveLayout: (layout) => void saveLayout(env, layout),
    detach: () => keeping.detach(),
    startWarning: () => opening.warning,
  } as PaneActions;
  const panes: Panes = new Panes({
    theme: setup.themeFor(null),
    colours: env.NO_COLOR ? 1 : (terminal.colourDepth(env) as ColourDepth),
    bindings,
    layout: { width: setup.layout.width ?? undefined, hidden: setup.layout.hidden },
    actions,
    onChange: () => updates.requestDraw(),
  });
  const tasks = new Tasks((message) => panes.notice(message));

  // A goal of the person's own never belongs in an item's copy.
  const ownFolder = (): string => (launcher.place === null && launcher.folderOf(host.sessionId)) || setup.root;
  const current = new CurrentGoal(host, ownFolder, chord);
  const offers = new Offers({ panes, screen, prefix: bindings.prefix, closing: tasks.closing });
  const resuming = new Resuming({ current, panes, offers, chord });
  const sessions = new Sessions({ agent, host, current, panes, offers, resuming, chord });
  const workers = new Workers({ host, current, resuming, chord, endTurn: () => copilot.endTurn() });
  const onTrusted = (trusted: Setup["config"]): void => {
    config = trusted;
  };
  const afterBaseline = (engine: Engine): Promise<void> => askAboutOldFailures({ panes, offers, chord }, engine);
  const asksFirst = (): boolean => !agent.mayEdit && !screen.approvesTools;
  const opening: Opening = new Opening(
    { env, host, current, panes, chord, closing: tasks.closing, onTrusted, afterBaseline, asksFirst },
    options.options,
  );
  const restarts = new Restarts({ copilot, launcher, compositor, host, children, panes });
  const moves = new CopilotMoves({ env, copilot, launcher, restarts, host, closing: tasks.closing });
  const backlogs: Backlogs = new Backlogs({
    ...{ root: setup.root, banner: options.banner, agent, host, moves, panes, chord, closing: tasks.closing },
    defaults: () => opening.defaults(),
    flags: { options: options.options ?? {}, agent: launchOf("run", copilotArgs) },
    notifyCommand: () => config.notify,
    callPerson: (text) => notifier.call(text),
  });
  const commands = new Commands({ host, current, panes, tasks, opening, sessions, workers, backlogs });
  const interviews = new InterviewFlow({ agent, current, panes, opening, chord, model: () => launcher.model });
  Object.assign(
    actions,
    paneActions({
      current,
      opening,
      resuming,
      commands,
      interviews,
      agentIsWorking: () => host.agentMayBeWorking,
    }),
  );

  const reader = screenReader ? new ScreenReader(panes, compositor) : undefined;
  const updates = new PaneUpdates(panes, current, () => (reader ? reader.speak() : drawPanes(panes, compositor)));
  const notifier = new Notifier(config.notifications, env, (text) => compositor.writeOutside(text));
  const focus = new Focus(screen, compositor, () => host.engine?.goal.status);
  const keeping: Keeping = new Keeping({
    terminal,
    current,
    panes,
    root: setup.root,
    idleTimeout: config.idleTimeout,
    isAgentBusy: () => copilot.link.read().state === "busy" || backlogs.isRunning,
    onState: options.onState,
  });
  const router = new InputRouter({
    bindings,
    panes,
    compositor,
    input,
    chord,
    panesTakeMouse: !screenReader,
    onKey: (key) => offers.noteKey(key),
    onFocus: (focused) => focus.set(focused),
    onInterrupt: () => tasks.run(() => current.pauseOnInterrupt()),
  });

  copilot.link.onDraftSetAside = () =>
    panes.notice("Your draft is set aside until the agent stops. Ctrl+S brings it back now.");
  copilot.keyboard.replay = (token) => router.replay(token);
  compositor.onInput = (token) => {
    if (token.type === "key") notifier.dismiss();
    if (token.type === "key" && panes.hasKeyboard) updates.flush();
    router.route(token);
  };
  compositor.onResize = (size) => updates.resize(size);
  compositor.onBackground = ({ effective }) => tasks.run(() => panes.setTheme(setup.themeFor(effective ?? null)));
  compositor.beforeSwitch = () => notifier.dismiss();
  compositor.afterSwitch = () => {
    reader?.startOver();
    focus.set(true);
    keeping.update();
  };
  screen.onChange(() => keeping.update());
  host.on("call", (text) => notifier.call(text));
  host.on("session", (sessionId, left) => {
    if (!moves.isMoving) tasks.run(() => sessions.follow(sessionId, left));
  });
  host.on("activity", (activity) => {
    if (activity.subagent) return;
    if (activity.kind === "mode") copilot.noteMode(activity.mode);
    if (activity.kind === "objective") tasks.run(() => opening.adopt(activity.text));
    if (activity.kind === "moved") tasks.run(() => sessions.followMove(activity.at));
  });
  host.on("change", () => {
    updates.requestView();
    focus.update();
    offers.review();
    keeping.update();
    if (host.engine?.goal.status === "active" && shownWait(host.engine.record.live) === null) notifier.dismiss();
    tasks.run(() => resuming.offerWayPastSetup());
  });
  panes.setBanner(options.banner ?? null);
  updates.resize(compositor.size);

  const begin = async (): Promise<void> => {
    keeping.update();
    keeping.mentionDetachedShell(env);
    await sessions.endDeadRuns();
    if (launcher.sessionId !== null) host.useSession(launcher.sessionId);
    await copilot.untilSessionChosen(tasks.closing);
    if (tasks.closing.aborted) return;
    if (options.goal !== undefined) await opening.startGiven(options.goal);
    else if (options.plan !== undefined) await backlogs.planAtOnce(options.plan);
    else if (options.backlog !== undefined) await backlogs.start(options.backlog);
    else if (host.engine === null) {
      await backlogs.showLeftHere();
      await sessions.offerGoalsLeftHere();
    }
  };
  const close = async (): Promise<string> => {
    updates.close();
    const closed = tasks.close();
    panes.dispose();
    return (await Promise.all([backlogs.close(), closed]))[0];
  };
  return { compositor, host, restarts, notifier, keeping, begin: () => tasks.run(begin), close };
}
