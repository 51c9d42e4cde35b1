import type { FormAction, FormKey } from "../../config/keys";
import type { GoalOptions, SuggestedCheck } from "../../goal/settings";
import { type Line, lineWidth, muted, pointer, span, spread } from "../draw/lines";
import { Field } from "../field";
import type { FormRow } from "./form";

type Role = SuggestedCheck["role"];

const ROLE_HELP: Readonly<Record<Role, string>> = {
  check: "A check must pass; if it failed before, that proves the goal",
  guard: "A guard must pass too, but proves nothing",
};

/**
 * Lists the goal dialog's checks and guards. Suggestions start ticked, unless the draft names commands of that role.
 */
export class CheckList {
  private readonly entries: CheckRow[] = [];

  constructor(options: GoalOptions, suggestions: readonly SuggestedCheck[]) {
    const offer = ({ command, role, source }: SuggestedCheck, ticked: boolean): void => {
      if (this.entries.some((row) => row.command === command)) return;
      this.entries.push(new CheckRow(command, role, source, ticked));
    };
    for (const role of ["check", "guard"] as const) {
      for (const command of options[role] ?? []) offer({ command, role, source: "" }, true);
    }
    for (const suggestion of suggestions) offer(suggestion, !suggestion.unticked && !options[suggestion.role]?.length);
  }

  get rows(): FormRow[] {
    if (this.entries.at(-1)?.command !== "") this.entries.push(new CheckRow("", "check", "", true));
    return this.entries;
  }

  commands(role: Role): string[] {
    const chosen = this.entries.filter((row) => row.ticked && row.role === role && row.command !== "");
    return [...new Set(chosen.map(({ command }) => command))];
  }
}

class CheckRow implements FormRow {
  private readonly field: Field;
  private editing: boolean;

  constructor(
    command: string,
    public role: Role,
    private readonly source: string,
    public ticked: boolean,
  ) {
    this.field = new Field(command, "add a command", true);
    this.editing = command === "";
  }

  get command(): string {
    return this.field.value;
  }

  get help(): string {
    return ROLE_HELP[this.role];
  }

  draw(width: number, focused: boolean): Line[] {
    if (this.command === "") return this.field.draw(width, focused, [pointer(focused), muted(" +  ")]);
    const toggle = (): void => {
      this.ticked = !this.ticked;
    };
    const box = span(this.ticked ? "[x] " : "[ ] ", this.ticked ? "success" : "muted", { click: toggle });
    const aside = [muted(this.source && width >= 60 ? `${this.source.slice(0, 24)} · ${this.role}` : this.role)];
    // The command is wrapped and never cut, since it will run without Copilot's permission prompts.
    const room = width - lineWidth(aside) - 1;
    const [first = [], ...rest] = this.field.draw(room, focused && this.editing, [pointer(focused), box]);
    return [spread(first, aside, width), ...rest];
  }

  press(key: FormKey): boolean {
    if (this.editing) {
      if (this.field.press(key)) return true;
      this.editing = this.command === "";
      return key.does === "submit" && !this.editing;
    }
    if (key.does === "toggle") this.ticked = !this.ticked;
    else if (key.does === "editCheck") this.editing = true;
    else if (key.does === "switchRole") this.role = this.role === "check" ? "guard" : "check";
    else return false;
    return true;
  }

  enter(): string | undefined {
    return this.editing && this.command !== "" ? "keep" : undefined;
  }

  hints(): [FormAction, string][] {
    if (this.editing) return [];
    return [
      ["toggle", "tick"],
      ["editCheck", "edit"],
      ["switchRole", this.role === "check" ? "guard" : "check"],
    ];
  }
}
