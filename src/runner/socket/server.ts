import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import { GoalError, messageOf } from "../../goal/errors";
import { SIZE_LIMITS } from "../../goal/limits";
import { readMessage } from "./read-message";

export type Route = (path: string, body: string) => Promise<object>;

/** Serves JSON over HTTP on a private socket, which lets a hook be one `curl`. Resolves with the way to stop. */
export async function serve(socket: string, route: Route): Promise<() => void> {
  const server = createServer((request, response) => {
    void bodyOf(request)
      .then((body) => route(request.url ?? "", body))
      .catch((error: unknown) => ({ ok: false, error: messageOf(error) }))
      .then((answer) => response.setHeader("connection", "close").end(JSON.stringify(answer)));
  });
  server.listen(socket);
  await once(server, "listening");
  if (process.platform !== "win32") chmodSync(socket, 0o600);
  return () => {
    server.close();
    server.closeAllConnections();
  };
}

async function bodyOf(request: IncomingMessage): Promise<string> {
  const body = await readMessage(request);
  if (body === undefined) throw new GoalError(`The message is over the limit of ${SIZE_LIMITS.message} bytes.`);
  return body;
}
