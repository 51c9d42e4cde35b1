import { basename } from "node:path";
import * as vscode from "vscode";
import type { GoalView } from "../../goal/view";
import { displayOnly } from "./display-only";
import type { GoalWatch, WatchedGoal } from "./goal-watch";
import { auditRows, goalRows, needsPerson, queueRows, type Row } from "./rows";

/** Shows the Goal, Queue and Audit views, and sets the context keys that decide which buttons they have. */
export function showViews(watch: GoalWatch): vscode.Disposable {
  const trees = { goal: new Tree("goal"), queue: new Tree("queue"), audit: new Tree("audit") };
  const draw = ({ goal, hosted, error }: WatchedGoal): void => {
    void vscode.commands.executeCommand("setContext", "goalShell.status", goal?.status ?? (error ? "error" : "none"));
    const several = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
    const folder = several && watch.cwd ? basename(watch.cwd) : "";
    if (goal === null) {
      trees.goal.show(error ? [chooserRow] : [], folder, error ?? "");
      trees.queue.show([]);
      trees.audit.show([]);
    } else {
      const open = goal.queue.filter(({ state }) => state === "open").length;
      const queue = queueRows(goal);
      trees.goal.show(goalRows(goal, hosted, Date.now()), folder, goal.objective);
      trees.queue.show(queue, open > 0 ? `${open} left` : "", queue.length === 0 ? "Nothing is queued." : "");
      trees.audit.show(auditRows(goal), holding(goal), goal.outcome === null ? "" : goal.reason);
    }
    trees.goal.view.badge = goal && needsPerson(goal) ? { value: 1, tooltip: "The goal needs you" } : undefined;
  };
  watch.on("change", draw);
  draw(watch.current);
  return vscode.Disposable.from(...Object.values(trees));
}

const chooserRow: Row = { id: "choose", label: "Choose a goal…", icon: ["list-selection"] };

function holding({ audit }: GoalView): string {
  return `${audit.filter(({ ok }) => ok).length} of ${audit.length} met`;
}

class Tree implements vscode.TreeDataProvider<Row> {
  readonly view: vscode.TreeView<Row>;
  readonly #changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.#changed.event;
  #rows: Row[] = [];

  constructor(name: string) {
    this.view = vscode.window.createTreeView(`goalShell.${name}`, { treeDataProvider: this });
  }

  show(rows: Row[], description: string = "", message: string = ""): void {
    this.view.description = description;
    this.view.message = displayOnly(message, 400) || undefined;
    // Unchanged rows are not redrawn, since that would close the hover that the person is reading.
    if (JSON.stringify(rows) === JSON.stringify(this.#rows)) return;
    this.#rows = rows;
    this.#changed.fire(undefined);
  }

  getChildren(row?: Row): Row[] {
    return row === undefined ? this.#rows : (row.children ?? []);
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { id, label, detail, tooltip, icon, children, check } = row;
    const { Expanded, None } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(label, children?.length ? Expanded : None);
    Object.assign(item, { id, description: detail, tooltip });
    if (icon) item.iconPath = new vscode.ThemeIcon(icon[0], icon[1] ? new vscode.ThemeColor(icon[1]) : undefined);
    if (check !== undefined) item.command = { command: "goalShell.showLog", title: "Show Log", arguments: [check] };
    if (row === chooserRow) item.command = { command: "goalShell.choose", title: label };
    return item;
  }

  dispose(): void {
    this.view.dispose();
    this.#changed.dispose();
  }
}
