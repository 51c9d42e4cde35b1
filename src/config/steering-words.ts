import type { SteeringEntry, TermChange } from "../goal/steering-entry";
import { listSome } from "../goal/text";
import { formatSetting } from "./goal-options";

/** One thing that the person did, as a verb and the rest of the sentence. */
export function steeringWords(entry: SteeringEntry): { verb: string; detail: string } {
  switch (entry.kind) {
    case "typed":
    case "told":
      return entry.answers === null
        ? { verb: "said", detail: `"${entry.text}"` }
        : { verb: "answered", detail: `"${entry.text}", to "${entry.answers}"` };
    case "changed":
      return { verb: "changed", detail: termChangeWords(entry) };
    case "rejected": {
      const kept = entry.keptTests.length > 0 ? `, accepting the changes to ${listSome(entry.keptTests, 20)}` : "";
      return { verb: "rejected", detail: `"${entry.text}"${kept}` };
    }
    case "approved":
      return { verb: "approved", detail: entry.text && `"${entry.text}"` };
    case "resumed":
      return { verb: "resumed", detail: "" };
  }
}

/** For example: check from "npm test" to "npm run quick". */
export function termChangeWords({ term, from, to }: TermChange): string {
  const shown = (value: TermChange["from"]): string => {
    if (Array.isArray(value)) return value.map((text) => `"${text}"`).join(", ") || "none";
    return term === "objective" ? `"${value}"` : formatSetting(term, value);
  };
  return `${term.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} from ${shown(from)} to ${shown(to)}`;
}
