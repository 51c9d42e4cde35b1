import type { Goal } from "../goal/goal";
import { viewOf } from "../goal/view-of";
import type { Reply, Request } from "../protocol/messages";
import { goalDir } from "../store/home";
import { Journal } from "../store/journal";
import { isDescendantOf, ownerOf } from "../store/owner";
import { statusText } from "./status-text";
import type { Supervisor } from "./supervisor";

/** Sends a request to whoever hosts the goal, or else runs the same supervisor in this process. */
export async function dispatch(
  home: string,
  goal: Goal,
  request: Request,
  env: NodeJS.ProcessEnv,
  { onSupervisor, signal }: { onSupervisor?: (supervisor: Supervisor) => void; signal?: AbortSignal } = {},
): Promise<Reply> {
  const owner = ownerOf(goalDir(home, goal.id));
  if (owner !== undefined) {
    const { askHost } = await import("../protocol/client");
    // Clearing its environment does not make the agent the person.
    const actor = request.actor === "person" && !isDescendantOf(owner.pid) ? "person" : "agent";
    return askHost(owner.socket, { ...request, actor, goalId: goal.id }, signal);
  }
  // Reading needs none of the supervisor's heavy imports.
  if (request.verb === "status") {
    const view = viewOf(goal);
    return { ok: true, text: statusText(view, request.actor), goal: view, action: "status" };
  }
  const supervisor = await supervise(home, goal.id, env);
  onSupervisor?.(supervisor);
  return supervisor.handle(request, false);
}

/** A supervisor in this process, for reading, or for a goal that nobody hosts. */
export async function supervise(home: string, id: string, env: NodeJS.ProcessEnv): Promise<Supervisor> {
  const [{ Supervisor }, { Children }] = await Promise.all([import("./supervisor"), import("./surroundings")]);
  const supervisor = new Supervisor(Journal.open(home, id), { env, copilotArgs: [], children: new Children() });
  (await import("../workspace/write-edits")).recoverFolder(supervisor.goal.cwd, env);
  return supervisor;
}
