import type { Action } from "../config/keys";
import { GoalError } from "../goal/errors";
import { hasNoCheck } from "../goal/proof-words";
import { isFinal } from "../goal/records";
import type { GoalDraft } from "../goal/settings";
import type { GoalView } from "../goal/view";
import { nextMove } from "../policy/what-next";
import { closeGoal } from "./dialogs/close-goal";
import { offerCommit } from "./dialogs/commit-goal";
import { GoalForm } from "./dialogs/goal-form";
import { Limits } from "./dialogs/limits";
import { failedAtBaseline } from "./dialogs/old-tests";
import { chord } from "./hints";
import type { LayerHost } from "./layer";
import { AuditReview } from "./views/audit-review";
import { History } from "./views/history";
import { QueueEditor } from "./views/queue-editor";

type LayoutAction = "togglePanes" | "wider" | "narrower" | "scrollUp" | "scrollDown";
export type GoalAction = Exclude<Action, LayoutAction | "commandLine" | "help" | "detach">;

export class GoalCommands {
  /** When the dialog is left with Esc, its objective is offered again the next time. */
  private abandoned = "";

  constructor(private readonly host: LayerHost) {}

  async run(action: GoalAction): Promise<unknown> {
    const { host } = this;
    const { actions, goal } = host;
    const open = goal && !isFinal(goal.status) ? goal : null;
    if (action === "goal") return open ? this.editGoal(open) : this.newGoal();
    if (action === "interview") return actions.interview();
    if (goal && action === "audit") return host.open(new AuditReview(host));
    if (goal && action === "history") return host.open(new History(host));
    if (goal && action === "close" && nextMove(goal) === "commit") return offerCommit(host, goal);
    if (!open) throw new GoalError(`No goal is open. ${chord(host.bindings, "goal")} opens one.`);
    if (action === "pause") return open.status === "active" ? actions.pause() : actions.resume();
    if (action === "close") return closeGoal(host, open);
    if (action === "runChecks") {
      if (open.checks.length > 0) return actions.runChecks();
      throw new GoalError(`This goal has no checks. ${chord(host.bindings, "goal")} adds one.`);
    }
    return host.open(action === "queue" ? new QueueEditor(host) : new Limits(host, open.settings));
  }

  private async newGoal(): Promise<void> {
    const { actions } = this.host;
    // The dialog opens before the checks are discovered, so that keys typed meanwhile never reach Copilot.
    const form = new GoalForm(this.host, { objective: this.abandoned, options: {} }, [], {
      title: "New goal",
      verb: "start",
      offersHelp: true,
      submit: (draft) => actions.openGoal(draft),
      preparing: actions.prepareGoal(),
    });
    this.host.open(form);
    this.abandoned = (await form.result) || form.submitted ? "" : form.objective;
  }

  private editGoal(goal: GoalView): void {
    const { objective, settings, criteria } = goal;
    const require = criteria.filter(({ by }) => by === "person").map(({ text }) => text);
    const submit = (draft: GoalDraft): Promise<unknown> => this.host.actions.editGoal(draft);
    const draft = { objective, options: { ...settings, require } };
    // A goal with no check is offered the project's own.
    const preparing = hasNoCheck(goal)
      ? this.host.actions.prepareGoal().then(({ suggestions }) => ({ draft, suggestions }))
      : undefined;
    const options = { title: "Edit the goal", verb: "save", submit, preparing, failing: failedAtBaseline(goal) };
    this.host.open(new GoalForm(this.host, draft, [], options));
  }
}
