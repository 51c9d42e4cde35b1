// All that the runner, the swarm and the backlog know of a coding agent. agent/copilot/ is the real one.
import type { Activity, Failure, Todo, ToolCall } from "../goal/activity";
import type { Children } from "../process/children";
import type { Server } from "../process/servers";
import type { RuntimeDir } from "../store/home";

export interface Agent {
  readonly env: NodeJS.ProcessEnv;
  readonly model: string | null;
  /** Whether it may change files without asking. */
  readonly mayEdit: boolean;
  readonly hidesGoalTools: boolean;
  /** Whether it starts in a mode in which it prompts itself after each stop. */
  readonly autopilot: boolean;
  readonly children: Children;
  readonly hooks: HookFormat;

  /** `from` may be an earlier `offset`. */
  events(sessionId: string, from: "start" | "end" | number): SessionEvents;
  folderOf(sessionId: string): string | undefined;
  todos(sessionId: string): Promise<Todo[]>;
  plan(sessionId: string): Promise<SessionPlan>;
  samePrompt(sent: string, recorded: string): boolean;
  /** Whether the detached command that was reported at `since` still runs. It works after the agent has exited. */
  runsDetached(key: string, since: number): boolean;

  /** Throws a `GoalError` if the agent cannot be found. */
  requireInstalled(cwd: string): void;
  /** Null unless it works in a sandbox of its own. `fault` says why that cannot work on this machine. */
  sandbox(): Promise<{ fault: string | undefined } | null>;
  /** Ends the servers that its commands left running in `root`, and returns them. */
  endServers(
    root: string,
    sessionId: string | null,
    wasWorkingAt: (time: number) => Promise<boolean>,
  ): Promise<Server[]>;
  prepareLaunch(): Launch;
  /** Runs the agent with no screen on one prompt. */
  startTurn(turn: {
    launch: Launch;
    cwd: string;
    sessionId: string;
    model: string | null;
    prompt: string;
  }): RunningTurn;
  /** Asks a separate run, which cannot change the project and runs none of its hooks. */
  ask(question: Question): Promise<Answer>;
  /** The same agent for work in a copy of `root`, with the same permissions and no session of the person's. */
  forCopy(root: string, env: NodeJS.ProcessEnv): Agent;
}

/** What the agent's own plan mode has made. Both parts may be empty. `after` holds the ids of the steps that one needs. */
export interface SessionPlan {
  text: string;
  steps: (Todo & { description: string; after: string[] })[];
}

/** What has happened in a session, read a piece at a time. */
export interface SessionEvents {
  /** Where the first unread event starts. */
  readonly offset: number;
  readonly exists: boolean;
  /** Hands over all that is new, in order. */
  each(onActivity: (activity: Activity) => void): Promise<void>;
  /** Calls `onChange` whenever there may be more to read, until the result is called. */
  watch(onChange: () => void): () => void;
}

/** What connects an agent to a host: the flags and variables to start it with, and the host's socket. */
export interface Launch {
  args: string[];
  env: Record<string, string>;
  runtime: RuntimeDir;
  /** The agent reports its tool calls only while this file exists. */
  activeFlag: string;
  folders: string[];
  /** Writes again whichever of those files are missing, apart from the socket and the flag. */
  restore(): void;
  /** Ends the commands that the agent left running when it was killed. */
  endLeftovers(): void;
}

export interface RunningTurn {
  /** Never rejects. `failure` explains the exit, for a run that should not have ended there. */
  done: Promise<{ exitCode: number | null; failure: Failure }>;
  stop(): Promise<void>;
}

export type HookBody =
  /** `automatic` marks a prompt that the agent's own program wrote. */
  | { name: "userPromptSubmitted"; prompt: string; automatic?: true }
  /** `afterRefusal` says that an earlier stop of this turn was refused. */
  | { name: "agentStop"; transcriptPath: string | null; afterRefusal: boolean }
  /** `summary` is that of autopilot's closing tool, and empty for other tools. */
  | { name: "preToolUse"; call: ToolCall; summary: string }
  | { name: "postToolUse"; call: ToolCall; output: string };

/** A call from the agent that waits for our answer. A subagent's has its own `sessionId`. `stamp` finds it in the events. */
export type Hook = HookBody & { sessionId: string; cwd: string; stamp: number; subagent: boolean };

/** An empty answer lets the agent go on as it would have. */
export interface HookAnswer {
  context?: string;
  /** Refuses a stop, with the next prompt; or a prompt, with the reason. */
  refusal?: string;
  denial?: string;
}

export interface HookFormat {
  readonly mostRefusals: number;
  /** Undefined for a malformed hook, or one that we do not use. */
  parse(name: string, payload: string): Hook | undefined;
  format(answer: HookAnswer): object;
}

export interface Question {
  /** Makes the prompt, given the folder in which the agent will find the project's files. */
  prompt(project: string): string;
  root: string;
  /** A used id carries that conversation on. */
  sessionId: string;
  model: string | null;
  /** The session whose work is asked about. The question is refused if it would go to another model provider. */
  about?: string | null;
  /** Tools beyond reading. They work on a scratch copy; `changed` lists the absolute paths that the goal has changed. */
  tools?: { names: readonly string[]; changed: readonly string[]; copy: { root: string; env: NodeJS.ProcessEnv } };
  timeout: { ms: number; reason: string };
  signal: AbortSignal;
  /** Hears the run, with paths given from the project's root. Returning a reason ends it. */
  onActivity(activity: Activity, fromRoot: (text: string) => string): string | undefined;
}

export interface Answer {
  reply: string | undefined;
  gaveUp: string | undefined;
  failure: Failure | null;
}
