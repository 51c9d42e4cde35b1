import { request } from "node:http";
import type { Reply, Request } from "../../engine/requests";
import { messageOf } from "../../goal/errors";

/** Sends a request to the process that runs the goal. It rejects only when aborted. */
export async function askHost(socket: string, message: Request, signal?: AbortSignal): Promise<Reply> {
  try {
    return JSON.parse(await post(socket, "/request", JSON.stringify(message), signal)) as Reply;
  } catch (error) {
    signal?.throwIfAborted();
    return { ok: false, error: `The process that runs the goal did not answer (${messageOf(error)}). Try again.` };
  }
}

/** Posts to a private socket, and resolves with the body of the answer, however long that takes. */
export function post(socketPath: string, path: string, body: string | Buffer, signal?: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    // With no socket, Node would fall back to a TCP port.
    if (socketPath === "") throw new Error("GOAL_SHELL_SOCKET is not set");
    signal?.throwIfAborted();
    request({ socketPath, path, method: "POST", agent: false, signal }, (answer) =>
      resolve(answer.toArray().then((chunks) => Buffer.concat(chunks).toString())),
    )
      .on("error", reject)
      .end(body);
  });
}
