import * as vscode from "vscode";
import { discoverChecks } from "../../checks/discover";
import { parseGoalLine } from "../../config/goal-line";
import { loadConfig } from "../../config/load";
import { rootOf } from "../../engine/open-goal";
import { GoalError, messageOf } from "../../goal/errors";
import { isFinal } from "../../goal/records";
import type { GoalDraft, GoalOptions, SuggestedCheck } from "../../goal/settings";
import { oneLine } from "../../goal/text";
import { viewOf } from "../../goal/view-of";
import { statusWord } from "../../goal/view-words";
import { FORCE_HINT } from "../../policy/what-next";
import { stateHome } from "../../store/home";
import { listGoals } from "../../store/lookup";
import { displayOnly } from "./display-only";
import { confirm, type Editor, requireFolder, withProgress } from "./editor";
import { goalArguments } from "./goal-arguments";
import { STATUS_ICONS } from "./rows";

const TITLE = "Open a Goal";
/** The installed hooks take this as the request to hold that chat to the goal. */
const CHAT_PROMPT = "Continue the goal.";

export async function openGoal(editor: Editor): Promise<void> {
  const { runtime, watch } = editor;
  const cwd = requireFolder(editor);
  const { goal } = await watch.follow(cwd);
  const inTheWay = goal !== null && !isFinal(goal.status) && goal.cwd === rootOf(cwd);
  if (inTheWay) {
    const detail = `${oneLine(goal.objective, 300)}\n\nA new goal cancels this one.`;
    if (!(await confirm("A goal is still open.", detail, "Replace It"))) return;
  }
  const draft = await askForDraft();
  const commands = draft && (await askForChecks(editor, draft.options));
  if (draft === undefined || commands === undefined) return;

  const args = goalArguments({ ...draft, options: { ...draft.options, ...commands } });
  if (inTheWay) args.push("--replace-existing", `--id=${goal.id}`);
  const open = (...more: string[]): Promise<unknown> =>
    withProgress("Running the checks once, before any work…", (signal) =>
      runtime.goalctl(["open", ...args, ...more], cwd, signal),
    );
  const opened = await open().catch(async (error: unknown) => {
    if (!(error instanceof GoalError && error.refusals.includes("check-setup"))) throw error;
    const fault = error.message.replace(FORCE_HINT, "");
    return (await confirm("The checks could not be run before the work.", fault, "Open Anyway"))
      ? open("--force")
      : undefined;
  });
  if (opened !== undefined) await offerToWork(editor, "The goal is open.");
}

/**
 * Offers a way to start work, since opening or resuming sends nothing to a model unless a process is running the goal.
 */
export async function offerToWork({ watch }: Editor, done: string): Promise<void> {
  if ((await watch.refresh()).hosted) return;
  const text = `${done} Nothing is working on it yet.`;
  void vscode.window.showInformationMessage(text, "Open goal-shell", "Open Chat").then((choice) => {
    if (choice === "Open goal-shell") void vscode.commands.executeCommand("goalShell.openTerminal");
    if (choice === "Open Chat")
      void vscode.commands.executeCommand("workbench.action.chat.open", { query: CHAT_PROMPT, isPartialQuery: true });
  });
}

/** Shows another of the folder's goals, as `--id` would. */
export async function chooseGoal(editor: Editor): Promise<void> {
  const cwd = requireFolder(editor);
  const goals = listGoals(stateHome(editor.runtime.env), { cwd }).goals.filter(({ parent }) => parent === null);
  const items = goals.map((goal) => ({
    label: `$(${STATUS_ICONS[goal.status][0]}) ${displayOnly(goal.objective, 120)}`,
    description: `${statusWord(viewOf(goal))} · ${goal.id.slice(0, 8)}`,
    id: goal.id as string | undefined,
  }));
  const current = { label: "$(sync) The current goal", description: "whichever is open", id: undefined };
  const choice = await vscode.window.showQuickPick([current, ...items], { title: "Choose the Goal to Show" });
  if (choice !== undefined) await editor.watch.follow(cwd, choice.id);
}

async function askForDraft(): Promise<GoalDraft | undefined> {
  const line = await vscode.window.showInputBox({
    title: TITLE,
    prompt: "What should be true when the work is done? Goal flags may follow.",
    placeHolder: 'Make the importer handle CRLF --check "npm test" --max-credits 50',
    ignoreFocusOut: true,
    validateInput(text): string | undefined {
      try {
        return parseGoalLine(text).objective === "" ? "Say what should be true when the goal is done." : undefined;
      } catch (error) {
        return displayOnly(messageOf(error));
      }
    },
  });
  return line === undefined ? undefined : parseGoalLine(line);
}

/** A command that was discovered in the project runs only after the person has accepted it here. */
async function askForChecks(editor: Editor, given: GoalOptions): Promise<GoalOptions | undefined> {
  const cwd = requireFolder(editor);
  const config = await loadConfig({ cwd, env: editor.runtime.env });
  const options = { ...config.options, ...given };
  if (options.check !== undefined || options.detectChecks) return {};
  if (config.untrusted !== null) {
    const text = `${config.untrusted.path} is not trusted, so its commands will not run. See \`goalctl trust\`.`;
    void vscode.window.showWarningMessage(displayOnly(text));
  }
  const offered = (await discoverChecks(cwd)).filter(({ role }) => options[role] === undefined);
  if (offered.length === 0) return askForOneCheck();

  const items = offered.map((check) => ({ ...itemOf(check), check, picked: true }));
  const placeHolder = "goal-shell runs these itself to tell when the goal is done";
  const settings = { title: TITLE, placeHolder, canPickMany: true, ignoreFocusOut: true } as const;
  const picked = await vscode.window.showQuickPick(items, settings);
  if (picked === undefined) return undefined;
  const chosen: GoalOptions = {};
  for (const { check } of picked) chosen[check.role] = [...(chosen[check.role] ?? []), check.command];
  return chosen;
}

async function askForOneCheck(): Promise<GoalOptions | undefined> {
  const prompt = "A command that fails now and passes when the goal is done. With none, nothing can prove it.";
  const command = await vscode.window.showInputBox({ title: TITLE, prompt, ignoreFocusOut: true });
  return command === undefined ? undefined : command.trim() === "" ? {} : { check: [command] };
}

function itemOf({ command, role, source }: SuggestedCheck): vscode.QuickPickItem {
  return { label: displayOnly(command), description: displayOnly(`${role} · from ${source}`) };
}
