import type { FailureCause } from "../../goal/activity";

export interface Failure {
  message: string;
  status?: number | null;
  /** Copilot's own category, such as `rate_limit`. */
  type?: string;
}

const STATUS_IN_TEXT = /(?:^|Last error: |HTTP )([45]\d\d)\b/;
const CONTEXT =
  /context[ _](?:length|window|limit|size)|(?:prompt|input|request) is too (?:long|large)|token count .*exceeds|max_prompt_tokens/i;
const QUOTA = /\bquota\b|insufficient_quota|billing|payment required|(?:out of|no more|insufficient) (?:AI )?credits/i;
const SIGN_IN = /authenticat|unauthori[sz]ed|not (?:logged|signed) in|bad credentials|token (?:has )?expired/i;
const OUTAGE =
  /rate.?limit|overloaded|timed? ?out|network|could not connect|connection (?:error|refused|reset|closed)|error sending request|fetch failed|socket hang up|\bdns\b|temporarily|service unavailable|\bE(?:CONN\w+|NOTFOUND|AI_AGAIN|TIMEDOUT|NETUNREACH)\b/i;

/** Why a model call failed for good. Only an `outage` is worth waiting out. */
export function failureCause(failure: Failure): FailureCause {
  const { message, type } = failure;
  const status = failure.status ?? Number(STATUS_IN_TEXT.exec(message)?.[1] ?? 0);
  if (type === "context_limit" || status === 413 || (status === 400 && CONTEXT.test(message))) return "context";
  if (type === "quota" || status === 402) return "quota";
  if (type === "authentication" || type === "authorization" || status === 401 || status === 403) return "sign-in";
  // OpenAI's API reports spent quota as a 429; others call a limit per minute a quota.
  if (status === 429 && /insufficient_quota|exceeded your current quota/i.test(message)) return "quota";
  if (type === "rate_limit") return "outage";
  if (status) return status === 408 || status === 429 || status >= 500 ? "outage" : "other";
  // First, since "could not authenticate: network error" passes by itself.
  if (OUTAGE.test(message)) return "outage";
  if (QUOTA.test(message)) return "quota";
  return SIGN_IN.test(message) ? "sign-in" : "other";
}
