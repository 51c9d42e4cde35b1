import { load, type State } from "js-yaml";
import { messageOf, UsageError } from "../goal/errors";
import { oneLine } from "../goal/text";

/** What stands between the brackets of a shell test, such as `-f done.txt` or `$count -lt 3`. */
const SHELL_TEST = /^-[a-zA-Z] |\s(!?==?|-(eq|ne|lt|le|gt|ge|nt|ot|ef))\s+\S+$/;

/** Refuses a command that YAML would quietly turn into another, by dropping its `!` or its brackets. */
export function parseYaml(text: string, path: string): unknown {
  const starts: number[] = [];
  const listener = (event: string, state: State & { tag?: string | null }): void => {
    if (event === "open") return void starts.push(state.position);
    const source = state.input.slice(starts.pop(), state.position).replace(/^(\s*#.*)*\s*/, "");
    const isTest = /^\[\[? /.test(source) && state.result?.length === 1 && SHELL_TEST.test(String(state.result[0]));
    if (!isTest && state.tag !== "!") return;
    const dropped = isTest ? "brackets" : '"!"';
    throw new UsageError(
      `${path}: YAML would drop the ${dropped} from ${oneLine(source, 80)}. Put the command in quotes.`,
    );
  };
  try {
    return load(text, { listener });
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const { reason = messageOf(error), mark } = error as { reason?: string; mark?: { line: number } };
    const pasted = text.split("\n").findIndex((line) => /^[ \w-]*:?\u00a0/.test(line));
    const hint = pasted === -1 ? "" : ` Line ${pasted + 1} has a no-break space, which YAML does not take for a space.`;
    throw new UsageError(
      `${path} is not valid YAML: ${oneLine(reason, 200)}${mark ? ` at line ${mark.line + 1}` : ""}.${hint}`,
    );
  }
}
