import { redact } from "../../goal/redact";
import { formatCredits, oneLine } from "../../goal/text";

export interface Notice {
  id: string;
  objective: string;
  /** How the goal or backlog ended, or `needs-you` while it waits for the person. */
  outcome: string;
  cause: string | null;
  reason: string;
  credits: number;
}

interface Request {
  headers: Record<string, string>;
  body: string;
}

/** Two texts of this length fit Discord's 2,000 characters even when escaped, and ntfy's 4,096 bytes. */
const LONGEST_TEXT = 450;
const DISCORD_SUPPRESS_EMBEDS = 4;
const SLACK_ESCAPES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** Words a notice for the service at `url`. The person's text goes only into the body, where it mentions nobody. */
export function requestFor(url: URL, notice: Notice): Request {
  const clean = (text: string): string => oneLine(redact(text), LONGEST_TEXT);
  const [objective, reason] = [clean(notice.objective), clean(notice.reason)];
  const title = `goal-shell: ${notice.outcome.replace("-", " ")}`;
  // Under the person's own model provider, Copilot reports no credits.
  const cost = notice.credits > 0 ? `\nCredits: ${formatCredits(notice.credits)}` : "";
  const text = `Goal: ${objective}\n${reason}${cost}`;
  switch (serviceOf(url)) {
    case "ntfy":
      return { headers: { "content-type": "text/plain; charset=utf-8", title }, body: text };
    case "slack": {
      const escaped = `${title}\n${text}`.replace(/[&<>]/g, (sign) => SLACK_ESCAPES[sign] ?? sign);
      return json({ text: escaped, mrkdwn: false, unfurl_links: false, unfurl_media: false });
    }
    case "discord": {
      const content = `${title}\n${text}`.replace(/[\\*_~`|<>[\]#]/g, "\\$&");
      return json({ content, allowed_mentions: { parse: [] }, flags: DISCORD_SUPPRESS_EMBEDS });
    }
    default:
      return json({ ...notice, objective, reason });
  }
}

/** A server of one's own can be named after a `#`, which is never sent. */
function serviceOf({ hash, hostname }: URL): string {
  if (hash !== "") return hash.slice(1).toLowerCase();
  if (/^hooks\.slack(?:-gov)?\.com$/.test(hostname)) return "slack";
  if (/(?:^|\.)discord(?:app)?\.com$/.test(hostname)) return "discord";
  return /(?:^|\.)ntfy\./.test(hostname) ? "ntfy" : "json";
}

function json(body: object): Request {
  return { headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
}
