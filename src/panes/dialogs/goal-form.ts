import { GOAL_FLAGS, type OptionKey } from "../../config/goal-options";
import { messageOf } from "../../goal/errors";
import type { GoalDraft, GoalOptions, SuggestedCheck } from "../../goal/settings";
import type { TestResult } from "../../goal/test-result";
import { BLANK, heading, type Line, muted, pointer, span, wrap } from "../draw/lines";
import { Field } from "../field";
import type { LayerHost } from "../layer";
import { CheckList } from "./check-list";
import { Form, type FormPart, type FormRow } from "./form";
import { SettingRow, TextList } from "./form-rows";
import { OldTests } from "./old-tests";

interface GoalFormOptions {
  title: string;
  verb: string;
  submit(draft: GoalDraft): Promise<unknown>;
  /** Whether it offers to have the objective planned, or to be interviewed about it. */
  offersHelp?: boolean;
  failing?: TestResult[];
  /** The defaults and checks are still being looked up. The objective can be typed meanwhile. */
  preparing?: Promise<{ draft: GoalDraft; suggestions: SuggestedCheck[] }>;
}

const ALWAYS_SHOWN: readonly OptionKey[] = ["require", "maxCredits"];
const NO_CHECK = "With no check, nothing can prove this goal.";
const PLACEHOLDER = "What should be true when the work is done?";

/** Opens or edits a goal. Typing the objective and Enter is enough; every goal flag is a row. */
export class GoalForm extends Form<GoalDraft> {
  protected readonly title: string;
  protected readonly verb: string;
  /** This is true while the draft is being submitted, and after that has succeeded. */
  submitted = false;
  private field: Field;
  private terms: Terms;
  private readonly oldTests: OldTests;
  private preparing: Promise<void> | undefined;
  private expanded = false;

  private readonly objectiveRow: FormRow = {
    draw: (width, focused) => this.field.drawBarred(width, focused),
    press: (key) => this.field.press(key),
    hints: () => [["newLine", "new line"]],
  };

  private readonly moreRow: FormRow = {
    draw: (_width, focused) => {
      const label = this.expanded ? "▾ Fewer options" : "▸ More options";
      return [[pointer(focused), span(label, focused ? "accent" : "muted", { click: () => this.toggleMore() })]];
    },
    press: ({ does }) => (does === "submit" || does === "toggle") && this.toggleMore(),
    enter: () => (this.expanded ? "hide" : "show"),
  };

  private readonly helpRows: FormRow[] = [
    this.offerRow(
      "Plan it as several commits",
      "Copilot reads the project and writes a list, which you can edit before it starts",
      "plan",
      () => this.submit((draft) => this.host.actions.plan(draft)),
    ),
    this.offerRow(
      "Interview me",
      "Copilot reads the project, asks you about the rest, and fills in this dialog",
      "begin",
      () => {
        this.close();
        this.host.actions.interview(this.objective).catch((error) => this.host.notice(messageOf(error)));
      },
    ),
  ];

  constructor(
    host: LayerHost,
    draft: GoalDraft,
    suggestions: SuggestedCheck[],
    private readonly options: GoalFormOptions,
  ) {
    super(host);
    this.title = options.title;
    this.verb = options.verb;
    this.field = new Field(draft.objective, PLACEHOLDER, true);
    this.terms = termsOf(draft, suggestions);
    this.oldTests = new OldTests(options.failing ?? [], draft.options.allowFailing ?? []);
    this.preparing = options.preparing && this.prepare(options.preparing);
  }

  get objective(): string {
    return this.field.value;
  }

  protected parts(width: number): FormPart[] {
    const warning = this.host.actions.startWarning?.();
    const top = [
      this.objectiveRow,
      ...(warning ? warningLines(warning, width) : []),
      BLANK,
      heading("CHECKS", [], width),
    ];
    if (this.preparing) return [...top, [muted("  Looking for checks…")]];
    const { checks, flags, scope, constraints } = this.terms;
    const rowsOf = (input: SettingRow | TextList): FormRow[] => (input instanceof TextList ? input.rows : [input]);
    const notes = [scope, constraints].filter((list) => list !== undefined);
    return [
      ...top,
      ...checks.rows,
      ...(checks.commands("check").length === 0 ? warningLines(NO_CHECK, width) : []),
      ...this.oldTests.parts(width),
      BLANK,
      heading("TERMS", [], width),
      ...flags.filter(({ shown }) => shown).flatMap(({ input }) => rowsOf(input)),
      ...notes.flatMap(rowsOf),
      this.moreRow,
      ...flags.filter(({ shown }) => this.expanded && !shown).flatMap(({ input }) => rowsOf(input)),
      ...(this.options.offersHelp ? [BLANK, heading("TOO BIG, OR TOO VAGUE?", [], width), ...this.helpRows] : []),
    ];
  }

  protected submit(take: GoalFormOptions["submit"] = this.options.submit): void {
    if (this.objective === "") {
      this.error = "Type the objective first.";
      this.focus = this.objectiveRow;
      return;
    }
    void this.attempt(async () => {
      await this.preparing;
      if (this.closed || this.error !== null) return;
      const draft = this.read();
      this.submitted = true;
      try {
        await take(draft);
      } catch (error) {
        this.submitted = false;
        throw error;
      }
      this.close(draft);
    });
  }

  private async prepare(preparing: NonNullable<GoalFormOptions["preparing"]>): Promise<void> {
    try {
      const { draft, suggestions } = await preparing;
      this.terms = termsOf(draft, suggestions);
      if (this.objective === "") this.field = new Field(draft.objective, PLACEHOLDER, true);
    } catch (error) {
      this.error = messageOf(error);
    }
    this.preparing = undefined;
    this.host.changed();
  }

  private read(): GoalDraft {
    const { given, checks, flags, scope, constraints } = this.terms;
    const options: GoalOptions = { check: checks.commands("check"), guard: checks.commands("guard") };
    for (const { key, input, shown } of flags) {
      if (input instanceof SettingRow) Object.assign(options, this.readSetting(input, shown));
      else if (input.values.length > 0 || key in given) Object.assign(options, { [key]: input.values });
    }
    const allowFailing = this.oldTests.allowFailing(options.allowFailing ?? []);
    if (allowFailing.length > 0 || options.allowFailing) options.allowFailing = allowFailing;
    return {
      objective: this.objective,
      options,
      ...(scope && { scope: scope.values }),
      ...(constraints && { constraints: constraints.values }),
    };
  }

  /** A row with a bad value gets the focus. */
  private readSetting(row: SettingRow, shown: boolean): GoalOptions {
    try {
      return row.read();
    } catch (error) {
      this.expanded ||= !shown;
      this.focus = row;
      this.scroll.reveal = true;
      throw error;
    }
  }

  private offerRow(label: string, help: string, verb: string, take: () => void): FormRow {
    return {
      help,
      draw: (_width, focused) => [[pointer(focused), span(label, focused ? "accent" : "text", { click: take })]],
      press: ({ does }) => {
        if (does === "submit") take();
        return does === "submit";
      },
      enter: () => verb,
    };
  }

  private toggleMore(): true {
    this.expanded = !this.expanded;
    return true;
  }
}

interface Terms {
  given: GoalOptions;
  checks: CheckList;
  flags: { key: OptionKey; input: SettingRow | TextList; shown: boolean }[];
  scope: TextList | undefined;
  constraints: TextList | undefined;
}

function termsOf({ options, scope, constraints }: GoalDraft, suggestions: SuggestedCheck[]): Terms {
  const flags = GOAL_FLAGS.filter(({ key }) => key !== "check" && key !== "guard").map((flag) => {
    const value = options[flag.key];
    const input = flag.repeatable
      ? new TextList(flag.flag.slice(2), flag.defaultText, flag.description, Array.isArray(value) ? value : [])
      : new SettingRow(flag, options);
    return { key: flag.key, input, shown: ALWAYS_SHOWN.includes(flag.key) };
  });
  return {
    given: options,
    checks: new CheckList(options, suggestions),
    flags,
    scope: scope && new TextList("scope", "none", "What is in the goal, and what is not", scope),
    constraints: constraints && new TextList("rules", "none", "For both the agent and the Inspector", constraints),
  };
}

function warningLines(text: string, width: number): Line[] {
  return wrap(text, width, { tone: "warning", lead: [span("  ! ", "warning")] });
}
