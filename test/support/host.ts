import { onTestFinished } from "vitest";
import { type Route, serve } from "../../src/runner/socket/server";
import { makeRuntimeDir } from "../../src/store/home";

/** Serves `route` on a private socket until the test ends. */
export async function startHost(route: Route) {
  const { socket, remove } = makeRuntimeDir();
  const stop = await serve(socket, route);
  onTestFinished(() => {
    stop();
    remove();
  });
  return { socket, stop };
}
