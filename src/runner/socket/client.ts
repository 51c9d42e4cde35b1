import { connect } from "node:net";
import type { Reply, Request } from "../../engine/requests";
import { messageOf } from "../../goal/errors";

const END_OF_HEAD = "\r\n\r\n";

export async function askHost(socket: string, message: Request, signal?: AbortSignal): Promise<Reply> {
  try {
    return JSON.parse(await post(socket, "/request", JSON.stringify(message), signal)) as Reply;
  } catch (error) {
    signal?.throwIfAborted();
    return { ok: false, error: `The process that runs the goal did not answer (${messageOf(error)}). Try again.` };
  }
}

/**
 * Posts to an engine's private socket, and resolves with the body of the answer, however long that takes.
 * Starting `node:http` slows `goalctl status` by a seventh, and an HTTP/1.0 answer just runs to the end of the stream.
 */
export function post(socketPath: string, path: string, body: string | Buffer, signal?: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    // With no socket, Node would fall back to a TCP port.
    if (socketPath === "") throw new Error("GOAL_SHELL_SOCKET is not set");
    signal?.throwIfAborted();
    const chunks: Buffer[] = [];
    const socket = connect({ path: socketPath, signal });
    socket.on("error", reject);
    socket.on("data", (chunk) => chunks.push(chunk));
    socket.on("end", () => {
      const answer = Buffer.concat(chunks);
      const headEnd = answer.indexOf(END_OF_HEAD);
      if (headEnd === -1) reject(new Error("it hung up"));
      else resolve(answer.toString("utf8", headEnd + END_OF_HEAD.length));
    });
    socket.write(`POST ${path} HTTP/1.0\r\ncontent-length: ${Buffer.byteLength(body)}${END_OF_HEAD}`);
    socket.write(body);
  });
}
