import { plural } from "../../goal/text";
import type { GoalView } from "../../goal/view";
import type { LayerHost } from "../layer";
import { Choice } from "./choice";

/** Offers to commit a complete goal's change. A refusal by git or a hook is shown in the dialog. */
export function offerCommit(host: LayerHost, { changedFiles: { count, first } }: GoalView): void {
  const rest = count > first.length ? [`and ${plural(count - first.length, "more file")}`] : [];
  const question = {
    title: "Commit the goal's change?",
    text: "It goes on the current branch, through your git hooks. Your own edits and staged files stay as they are.",
    details: [...first.map(({ path, change }) => `${change} ${path}`), ...rest],
    choices: [
      { value: true, label: "Commit it" },
      { value: false, label: "Not now" },
    ],
  };
  host.open(new Choice(host, question, async (commits) => commits && host.notice(await host.actions.commit())));
}
