import type { FailureCause } from "../../goal/activity";
import { oneLine } from "../../goal/text";
import { resetTime } from "./reset-time";

export interface CopilotError {
  message: string;
  status?: number | null;
  /** Copilot's own category, such as `rate_limit`. */
  type?: string;
}

// Copilot adds the same advice about signing in and the network whatever went wrong, so the advice says nothing.
const ADVICE =
  /\s*(?:Your token may still be valid|Check your network connection|To authenticate, you can|To resolve this, try|Copilot could not retrieve the list).*/s;
const STATUS_IN_TEXT = /(?:^\s*|: |\bHTTP |\bstatus(?: code)? |\breturned |\()([45]\d\d)(?=[\s),]|[.:](?!\w)|$)/im;
const CONTEXT =
  /context[ _](?:length|window|limit|size)|(?:prompt|input|request) is too (?:long|large)|token count .*exceeds|max_prompt_tokens/i;
const QUOTA = /\bquota\b|insufficient_quota|billing|payment required|(?:out of|no more|insufficient) (?:AI )?credits/i;
const POLICY =
  /denied by (?:\w+ )?polic|polic(?:y|ies) (?:setting|enablement|to be enabled)|not licensed|IP allow list/i;
const RATE_LIMIT = /rate.?limit/i;
const CREDENTIALS = /bad credentials|token (?:has )?expired|Personal Access Token|COPILOT_PROVIDER_API_KEY/i;
const SIGN_IN = /authenticat|unauthori[sz]ed|not (?:logged|signed) in/i;
const OUTAGE =
  /overloaded|timed? ?out|network|could not connect|connection (?:error|refused|reset|closed)|error sending request|fetch failed|socket hang up|\bdns\b|temporarily|service unavailable|\bE(?:CONN\w+|NOTFOUND|AI_AGAIN|TIMEDOUT|NETUNREACH)\b/i;
const NO_MODELS = /Failed to (?:load|list) models/i;

/** Copilot reports an empty reply as an error, but the turn has only ended as it does after any other reply. */
export function tellsOfEmptyReply(error: string): boolean {
  return /^No response was returned\b/m.test(error);
}

/** What an error means, its words without the stock advice, and when to try again if it names a time. */
export function readFailure(
  error: CopilotError,
  now: number,
): { cause: FailureCause; message: string; resetsInMs?: number } {
  const message = error.message.replace(ADVICE, "") || error.message;
  const cause = failureCause({ ...error, message });
  const resetsAt = cause === "outage" || cause === "quota" ? resetTime(message, now) : undefined;
  return { cause, message: oneLine(message), ...(resetsAt !== undefined && { resetsInMs: resetsAt - now }) };
}

/** Copilot's category and the status code come first, and the words decide only what those leave open. */
function failureCause({ message, type, ...error }: CopilotError): FailureCause {
  const status = error.status ?? Number(STATUS_IN_TEXT.exec(message)?.[1] ?? 0);
  // A local server may report a full context as its own fault, or with no status once the reply has begun.
  const isFull = [0, 400, 500].includes(status) && CONTEXT.test(message) && !RATE_LIMIT.test(`${type} ${message}`);
  if (type === "context_limit" || status === 413 || isFull) return "context";
  if (type === "quota" || status === 402) return "quota";
  if (type === "policy") return "policy";
  if (status === 401) return "sign-in";
  if (status === 403 || type === "authorization") return refusalCause(message);
  if (type === "authentication") return "sign-in";
  // OpenAI's API reports spent quota as a 429, while other providers call a limit per minute a quota.
  if (status === 429 && /insufficient_quota|exceeded your current quota/i.test(message)) return "quota";
  if (type === "rate_limit") return "outage";
  if (status) return status === 408 || status === 429 || status >= 500 ? "outage" : "other";
  if (CREDENTIALS.test(message)) return "sign-in";
  if (POLICY.test(message)) return "policy";
  // This comes before SIGN_IN, because "could not authenticate: network error" passes by itself.
  if (OUTAGE.test(message) || RATE_LIMIT.test(message)) return "outage";
  if (QUOTA.test(message)) return "quota";
  if (SIGN_IN.test(message)) return "sign-in";
  return NO_MODELS.test(message) ? "outage" : "other";
}

/** A 403 means that the account is known and is refused, so signing in again seldom helps. */
function refusalCause(message: string): FailureCause {
  if (RATE_LIMIT.test(message)) return "outage";
  return CREDENTIALS.test(message) ? "sign-in" : "policy";
}
