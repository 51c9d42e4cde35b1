import type { Engine } from "../../engine/engine";
import type { Reply, Request } from "../../engine/requests";
import type { Goal } from "../../goal/goal";
import { statusText } from "../../goal/status-text";
import { viewOf } from "../../goal/view-of";
import { goalDir } from "../../store/home";
import { Journal } from "../../store/journal";
import { isDescendantOf, ownerOf } from "../../store/owner";

/** Sends a request to whoever hosts the goal, or else runs the same engine in this process. */
export async function dispatch(
  home: string,
  goal: Goal,
  request: Request,
  env: NodeJS.ProcessEnv,
  { onEngine, signal }: { onEngine?: (engine: Engine) => void; signal?: AbortSignal } = {},
): Promise<Reply> {
  const owner = ownerOf(goalDir(home, goal.id));
  if (owner !== undefined) {
    const { askHost } = await import("../../runner/socket/client");
    // Clearing its environment does not make the agent the person.
    const actor = request.actor === "person" && !isDescendantOf(owner.pid) ? "person" : "agent";
    return askHost(owner.socket, { ...request, actor, goalId: goal.id }, signal);
  }
  // Reading needs none of the engine's heavy imports.
  if (request.verb === "status") {
    const view = viewOf(goal);
    return { ok: true, text: statusText(view, request.actor), goal: view, action: "status" };
  }
  const engine = await localEngine(home, goal.id, env);
  onEngine?.(engine);
  return engine.handle(request, false);
}

/** An engine in this process, for reading, or for a goal that nobody hosts. */
export async function localEngine(home: string, id: string, env: NodeJS.ProcessEnv): Promise<Engine> {
  const [{ Engine }, { Children }] = await Promise.all([
    import("../../engine/engine"),
    import("../../runner/surroundings"),
  ]);
  const engine = new Engine(Journal.open(home, id), { env, copilotArgs: [], children: new Children() });
  (await import("../../workspace/write-edits")).recoverFolder(engine.goal.cwd, env);
  return engine;
}
