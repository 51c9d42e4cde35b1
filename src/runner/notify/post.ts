import { request } from "node:http";
import { request as secureRequest } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { maskUrl } from "../../goal/notify-url";
import { type Notice, requestFor } from "./forms";

const TIMEOUT_MS = 5000;
const RETRY_AFTER_MS = [1000, 3000];

/** Posts a notice, and tries twice more if the fault may pass. Resolves with a sentence if it failed. It never rejects. */
export async function postNotice(address: string, notice: Notice): Promise<string | undefined> {
  let fault = await postOnce(address, notice);
  for (const ms of RETRY_AFTER_MS) {
    if (!fault?.mayPass) break;
    await sleep(ms);
    fault = await postOnce(address, notice);
  }
  return fault && `The notification to ${maskUrl(address)} failed: ${fault.text}.`;
}

async function postOnce(address: string, notice: Notice): Promise<{ text: string; mayPass: boolean } | undefined> {
  try {
    const url = new URL(address);
    const { headers, body } = requestFor(url, notice);
    if (url.username !== "" || url.password !== "") {
      const credentials = decodeURIComponent(`${url.username}:${url.password}`);
      headers.authorization = `Basic ${Buffer.from(credentials).toString("base64")}`;
    }
    const status = await send(new URL(url.origin + url.pathname + url.search), headers, body);
    if (status >= 200 && status < 300) return undefined;
    return { text: `the server answered ${status}`, mayPass: status === 429 || status >= 500 };
  } catch (error) {
    // The error's own message may quote the URL.
    const { name, code, cause } = error as NodeJS.ErrnoException;
    return {
      text: `the server could not be reached (${(cause as Error | undefined)?.name ?? code ?? name})`,
      mayPass: true,
    };
  }
}

/** Node's `fetch` ignores the proxy variables. No redirect is followed, since the person did not choose its address. */
function send(url: URL, headers: Record<string, string>, body: string): Promise<number> {
  const [proxy, isSecure] = [getProxyForUrl(url.href), url.protocol === "https:"];
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const agent = proxy !== "" && new (isSecure ? HttpsProxyAgent : HttpProxyAgent)(proxy, { signal });
  const options = { method: "POST", headers: { "user-agent": "goal-shell", ...headers }, agent, signal };
  return new Promise((resolve, reject) => {
    (isSecure ? secureRequest : request)(url, options, (answer) => resolve(answer.destroy().statusCode ?? 0))
      .on("error", reject)
      .end(body);
  });
}
