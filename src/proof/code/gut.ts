import { createHash } from "node:crypto";
import type { GutPlan } from "../../ecosystems/ecosystem";
import { ecosystemOf } from "../../ecosystems/registry";
import type { Node } from "./syntax";

export type Gutting = GutPlan["how"];

/** `text` with `functions` made to return at once. */
export function gut(path: string, text: string, grammar: string, functions: readonly Node[], how: Gutting): string {
  const loaded = `loaded${createHash("sha256").update(path).digest("hex").slice(0, 8)}`;
  return ecosystemOf(path)?.syntax?.gut({ text, grammar, functions }, { how, loaded }) ?? text;
}
