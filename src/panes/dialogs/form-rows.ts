import { formatSetting, type GoalFlag, parseSetting } from "../../config/goal-options";
import type { FormKey } from "../../config/keys";
import { DEFAULT_SETTINGS, type GoalOptions } from "../../goal/settings";
import { type Line, muted, pointer, span } from "../draw/lines";
import { Field } from "../field";
import type { FormRow } from "./form";

const LABEL_COLUMN = 17;
const DEFAULTS: Readonly<GoalOptions> = DEFAULT_SETTINGS;

/** Edits a goal flag that takes one value. An empty row means the default. */
export class SettingRow implements FormRow {
  readonly name: string;
  readonly help: string;
  private readonly field: Field;
  private readonly initial: string;

  constructor(
    private readonly flag: GoalFlag,
    private readonly given: GoalOptions,
  ) {
    const value = given[flag.key];
    this.name = flag.flag.slice(2);
    this.help = `${flag.description}${flag.kind === "choice" ? ` (${flag.valueName})` : ""}${flag.kind === "switch" ? " (on|off)" : ""}`;
    this.initial = value === undefined || value === DEFAULTS[flag.key] ? "" : formatSetting(flag.key, value);
    this.field = new Field(this.initial, flag.defaultText);
  }

  get changed(): boolean {
    return this.field.value !== this.initial;
  }

  get text(): string {
    return this.field.value || formatSetting(this.flag.key, DEFAULTS[this.flag.key]);
  }

  /** Throws on a bad value. An untouched row gives back just what it was given. */
  read(): GoalOptions {
    const { key } = this.flag;
    if (this.changed) return parseSetting(key, this.text);
    return key in this.given ? { [key]: this.given[key] } : {};
  }

  draw(width: number, focused: boolean): Line[] {
    return this.field.draw(width, focused, labelled(this.name, focused));
  }

  press(key: FormKey): boolean {
    return this.field.press(key);
  }
}

/** Edits a list of texts, one a row, with an empty row at the end for adding one. An emptied row is left out. */
export class TextList {
  private readonly entries: { field: Field; row: FormRow }[] = [];

  constructor(
    private readonly label: string,
    private readonly placeholder: string,
    private readonly help: string,
    values: readonly string[] = [],
  ) {
    for (const value of values) this.add(value);
  }

  get values(): string[] {
    return this.entries.map(({ field }) => field.value).filter((value) => value !== "");
  }

  get rows(): FormRow[] {
    if (this.entries.at(-1)?.field.value !== "") this.add("");
    return this.entries.map(({ row }) => row);
  }

  private add(value: string): void {
    const first = this.entries.length === 0;
    const field = new Field(value, first ? this.placeholder : "add another");
    const row: FormRow = {
      help: this.help,
      draw: (width, focused) => field.draw(width, focused, labelled(first ? this.label : "", focused)),
      press: (key) => field.press(key) || (key.does === "submit" && field.value !== "" && "next"),
      enter: () => (field.value === "" ? undefined : "keep"),
    };
    this.entries.push({ field, row });
  }
}

function labelled(label: string, focused: boolean): Line {
  const text = label.padEnd(LABEL_COLUMN);
  return [pointer(focused), focused ? span(text, "accent") : muted(text)];
}
