// The words by which lists say that something is to be done, is done, or is not wanted.
import { labelWords } from "../../config/goal-file-labels";

/** What needs a deferred item waits for it. What needs a cancelled one does not. */
export type Standing = "open" | "done" | "deferred" | "cancelled";

const anyOf = (words: string): RegExp =>
  new RegExp(`^(?:recently |already )?(?:${words})(?: (?:tasks|items|work|features|stories|list|so far|for now))?$`);

const WORDS: Record<Standing, RegExp> = {
  open: anyOf(
    "open|to ?dos?|pending|new|ready|backlog|planned|not started|in ?progress|started|doing|wip|active|reopened|incomplete|remaining|next|next up|up next|next steps|(?:implementation |action )?(?:tasks?|steps|plan|items)",
  ),
  done: anyOf(
    "done|completed?|finished|closed|resolved|fixed|implemented|shipped|released|merged|passe[ds]|passing|verified|erledigt|hecho|terminé|concluído|完了|已完成",
  ),
  deferred: anyOf(
    "deferred|postponed|on hold|paused|parked|parking lot|later|someday|maybe|someday maybe|icebox|future|future (?:ideas|enhancements|improvements|considerations)",
  ),
  cancelled: anyOf(
    "cancell?ed|dropped|rejected|abandoned|obsolete|superseded|duplicate|deleted|tombstone|archived?|skipped|won ?t ?(?:do|fix)|not (?:doing|planned|in scope)|out of scope|non goals?",
  ),
};
const STRUCK_OUT = /^[*_]*(?:~~.+?~~|<(s|del|strike)>.+?<\/\1>)[*_]*(?:\s*$|\s*[^\p{L}\s`]|\s+(?:done|not|no)\b)/iu;
const TICK = /^[✅✔✓☑]|[✅✔✓☑]\ufe0f?[*_\s]*$/u;
/** `Add VAT (done)`, `[DEFERRED] Add VAT`, `DONE: Add VAT` or `Add VAT - DONE` */
const REMARK =
  /[([]([^()[\]]{1,20})[)\]][*_\s]*$|^[*_]*\[([^\]]{1,20})\](?!\()|^[*_]*([A-Z]{4,12})[*_]*:|\s[-–—✅]\s*[*_]*([A-Z]{4,12})[*_]*$/u;

/** What a heading, a label or a status says, if it is one of the known words and nothing more. */
export function standingOf(label: string): Standing | undefined {
  const words = labelWords(label);
  return (Object.keys(WORDS) as Standing[]).find((standing) => WORDS[standing].test(words));
}

/** A status that is not known is never taken as open, since that would pay for work that may be done. */
export function standingOfStatus(status: string | null | undefined): { mark: Standing; unknownStatus?: string } {
  const mark = status?.trim() ? standingOf(status) : "open";
  return mark === undefined ? { mark: "deferred", unknownStatus: status ?? "" } : { mark };
}

/** What a title says of itself by being struck out, ticked or remarked on, unless that is that it is open. */
export function standingOfTitle(title: string): Standing | undefined {
  if (STRUCK_OUT.test(title)) return "cancelled";
  if (TICK.test(title)) return "done";
  const remark = REMARK.exec(title)?.slice(1).find(Boolean) ?? "";
  // In "List the tickets (closed)" the word is part of the task.
  const standing = /^(closed|fixed|archived?|deleted|future|pass\w+|verified)$/.test(remark)
    ? "open"
    : standingOf(remark);
  return standing === "open" ? undefined : standing;
}
