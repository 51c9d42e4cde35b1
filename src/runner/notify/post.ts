import { setTimeout as sleep } from "node:timers/promises";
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
    const target = url.origin + url.pathname + url.search;
    // A redirect would take the notice to an address that the person did not choose.
    const options = {
      method: "POST",
      headers,
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    } as const;
    const { ok, status, body: answer } = await fetch(target, options);
    await answer?.cancel();
    return ok ? undefined : { text: `the server answered ${status}`, mayPass: status === 429 || status >= 500 };
  } catch (error) {
    // The error's own message may quote the URL.
    const { name, cause } = error as Error & { cause?: { code?: string } };
    return { text: `the server could not be reached (${cause?.code ?? name})`, mayPass: true };
  }
}
