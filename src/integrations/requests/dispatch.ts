import type { Engine } from "../../engine/engine";
import type { Reply, Request } from "../../engine/requests";
import type { Goal } from "../../goal/goal";
import { redactCommand } from "../../goal/redact";
import { statusText } from "../../goal/status-text";
import { oneLine } from "../../goal/text";
import { type Live, LONG_WAIT_MS, NOT_LIVE } from "../../goal/view";
import { viewOf } from "../../goal/view-of";
import { roughDuration } from "../../goal/view-words";
import { goalDir, stateHome } from "../../store/home";
import { Journal } from "../../store/journal";
import { isDescendantOf, ownerOf } from "../../store/owner";
import { type Caller, sessionOf } from "./goal-lookup";

/** The parts of a call that go to a goal's engine, wherever that runs. */
export interface Dispatch
  extends Caller,
    Pick<Request, "input" | "note" | "keepTests" | "target" | "objective" | "options"> {
  /** Whoever calls a tool is the agent. The default is `command`. */
  via?: Request["via"];
  /** Hears what is taking time, unless another process hosts the goal. */
  onProgress?: (text: string) => void;
  /** Ends the checks that this call runs, or its wait for the host; it then rejects. */
  signal?: AbortSignal;
}

/** Sends one verb to whoever hosts the goal, or else runs the engine in this process. */
export async function dispatch(call: Dispatch, goal: Goal, verb: Request["verb"]): Promise<Reply> {
  const { actor, via = "command", input, note, keepTests, target, objective, options, env } = call;
  const sessionId = actor === "agent" ? sessionOf(call) : undefined;
  const request: Request = { verb, actor, via, sessionId, input, note, keepTests, target, objective, options };
  const owner = ownerOf(goalDir(stateHome(env), goal.id));
  if (owner !== undefined) {
    const { askHost } = await import("../../runner/socket/client");
    // Clearing its environment does not make the agent the person.
    const sender = actor === "person" && !isDescendantOf(owner.pid) ? "person" : "agent";
    return askHost(owner.socket, { ...request, actor: sender, goalId: goal.id }, call.signal);
  }
  if (verb === "status") {
    const view = viewOf(goal, unhosted(goal));
    return { ok: true, text: statusText(view, actor, Date.now()), goal: view, action: "status" };
  }
  const { engineInTurn } = await import("../plain/in-turn");
  const inTurn = sessionId === undefined ? undefined : await engineInTurn(goal, request, sessionId, env);
  const engine = inTurn ?? (await localEngine(stateHome(env), goal.id, env));
  follow(engine, call);
  const reply = await engine.handle(request, inTurn !== undefined).finally(engine.spending.countTime());
  // A host that took the goal meanwhile has kept this engine from writing.
  return !reply.ok && isHosted(env, goal.id) ? dispatch(call, goal, verb) : reply;
}

/** With no host, a goal moves only when a Copilot with the installed hooks works on it. */
function unhosted({ status, times }: Goal): Live {
  const stillMs = Date.now() - times.updatedAt;
  if (status !== "active" || stillMs < LONG_WAIT_MS) return NOT_LIVE;
  const text = `No goal-shell is running this goal, and no Copilot has reported work on it for ${roughDuration(stillMs)}. Look at its Copilot session, or go on with \`goalctl run\``;
  return { ...NOT_LIVE, longWait: { text, needsPerson: false, call: null } };
}

export function isHosted(env: NodeJS.ProcessEnv, goalId: string): boolean {
  return ownerOf(goalDir(stateHome(env), goalId)) !== undefined;
}

/** An engine in this process, for reading or for a goal that nobody hosts. `goalctl status` never loads it. */
export async function localEngine(home: string, id: string, env: NodeJS.ProcessEnv): Promise<Engine> {
  const { createEngine } = await import("../../runner/create-engine");
  const { createCopilot } = await import("../../agent/copilot/copilot");
  const { withSecretNames } = await import("../../agent/copilot/arguments");
  const engine = createEngine(Journal.open(home, id), createCopilot({ ...env }));
  // The flags of the goal's last run are known only once its journal has been read.
  Object.assign(engine.env, withSecretNames(env, engine.goal.story.launch?.flags ?? []));
  (await import("../../workspace/write-edits")).recoverFolder(engine.goal.cwd, env);
  return engine;
}

/** Ties an engine in this process to the call's progress and signal. */
export function follow(engine: Engine, { onProgress, signal }: Dispatch): void {
  const { record } = engine;
  signal?.throwIfAborted();
  signal?.addEventListener("abort", () => engine.abortWork(), { once: true });
  let last = "";
  record.on("change", () => {
    const { running, inspecting } = record.live;
    const text = running
      ? `Running ${oneLine(redactCommand(running), 200)}`
      : inspecting
        ? "The Inspector is at work"
        : "";
    if (text !== "" && text !== last) onProgress?.(text);
    last = text;
  });
}
