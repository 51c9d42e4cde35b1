const UNIT_MS: Readonly<Record<string, number>> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const SPAN =
  /(\d+(?:\.\d+)?) ?(ms|milliseconds?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])/gi;
const LEAD_IN = String.raw`\b(?:resets?|try again|retry|wait)`;
const AFTER_SPANS = new RegExp(`${LEAD_IN} (?:in |after |for )?(?:about )?((?:${SPAN.source}(?:,? and |,? )?)+)`, "i");
const SOON = new RegExp(`${LEAD_IN} in (?:under|less than) a minute`, "i");
const ISO_TIME = /\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::[\d.]+)?(?:Z| ?UTC|[+-]\d\d:\d\d)?)?/;
const WRITTEN_TIME = /[a-z]{3,9} \d{1,2},? \d{4}(?:,? (?:at )?\d{1,2}:\d\d(?::\d\d)?(?: [AP]M)?(?: UTC| GMT)?)?/;
const AT_TIME = new RegExp(`${LEAD_IN} (?:on|at|after|until) (${ISO_TIME.source}|${WRITTEN_TIME.source})`, "i");

/**
 * When a limit ends, in epoch ms, if its message says so: "reset in 2 hours 5 minutes", "try again in 6m0s", or "reset
 * on April 20, 2026 at 2:00 AM", which is in local time. `now` is when the message was given.
 */
export function resetTime(message: string, now: number): number | undefined {
  const text = message.replace(/\s+/g, " ");
  if (SOON.test(text)) return now + 60_000;
  const spans = AFTER_SPANS.exec(text)?.[1];
  if (spans !== undefined) return now + [...spans.matchAll(SPAN)].reduce((sum, span) => sum + millisecondsOf(span), 0);
  const time = Date.parse(AT_TIME.exec(text)?.[1]?.replace(" at ", " ") ?? "");
  return time > now ? time : undefined;
}

function millisecondsOf([, amount, unit = ""]: RegExpMatchArray): number {
  const symbol = /^(?:ms|mil)/i.test(unit) ? "ms" : unit.charAt(0).toLowerCase();
  return Math.ceil(Number(amount) * (UNIT_MS[symbol] ?? 0));
}
