import { mayFail } from "../../goal/allow-failing";
import { GoalError } from "../../goal/errors";
import { describeTest, type TestResult, testKey, WHOLE_FILE } from "../../goal/test-result";
import type { GoalView } from "../../goal/view";
import { BLANK, heading, muted, pointer, span, wrap } from "../draw/lines";
import type { LayerHost } from "../layer";
import { Form, type FormPart, type FormRow } from "./form";

/** The tests that failed before the work, once each. */
export function failedAtBaseline({ checks }: Pick<GoalView, "checks">): TestResult[] {
  return [
    ...new Map(checks.flatMap(({ baselineFailing }) => baselineFailing).map((test) => [testKey(test), test])).values(),
  ];
}

/** Lists the tests that failed before the work. A ticked one is the goal's to fix, and any other may stay red. */
export class OldTests {
  private readonly rows: FormRow[];
  private readonly old: Set<TestResult>;

  constructor(
    private readonly tests: readonly TestResult[],
    private readonly given: readonly string[],
  ) {
    this.old = new Set(tests.filter((test) => mayFail(test, given)));
    this.rows = tests.map((test) => this.rowOf(test));
  }

  parts(width: number): FormPart[] {
    if (this.tests.length === 0) return [];
    return [
      BLANK,
      heading("FAILED BEFORE THE WORK", width >= 60 ? [muted("ticked: the goal must fix it")] : [], width),
      ...this.rows,
    ];
  }

  /** Returns `--allow-failing` as the ticks have it, starting from `texts`. */
  allowFailing(texts: readonly string[]): string[] {
    if (this.tests.every((test) => this.old.has(test) === mayFail(test, this.given))) return [...texts];
    const own = this.tests.filter((test) => !this.old.has(test));
    const excusesOwn = (text: string): boolean => own.some((test) => mayFail(test, [text]));
    const kept = texts.filter((text) => !excusesOwn(text));
    const added = [...this.old]
      .filter((test) => !mayFail(test, kept))
      .map((test) => {
        const text = [test.name, test.file].find((one) => one !== "" && one !== WHOLE_FILE && !excusesOwn(one));
        if (text !== undefined) return text;
        throw new GoalError(
          `"${describeTest(test)}" cannot be told by its name or file from a ticked test. Tick both, or neither.`,
        );
      });
    return [...new Set([...kept, ...added])];
  }

  private rowOf(test: TestResult): FormRow {
    const toggle = (): true => {
      if (!this.old.delete(test)) this.old.add(test);
      return true;
    };
    return {
      draw: (width, focused) => {
        const old = this.old.has(test);
        const box = span(old ? "[ ] " : "[x] ", old ? "muted" : "success", { click: toggle });
        const text = `${describeTest(test)}${old ? ": old, may stay red" : ""}`;
        return wrap(text, width, { lead: [pointer(focused), box], tone: old ? "muted" : "text", maxLines: 2 });
      },
      press: ({ does }) => does === "toggle" && toggle(),
      hints: () => [["toggle", "tick"]],
      help: "Untick a test that this goal need not fix",
    };
  }
}

/** Asks about nothing but those tests. */
export class OldTestsForm extends Form<true> {
  protected readonly title = "Which tests must this goal fix?";
  protected readonly verb = "go on";
  private readonly list: OldTests;

  constructor(
    host: LayerHost,
    tests: readonly TestResult[],
    private readonly save: (allowFailing: string[]) => Promise<unknown>,
  ) {
    super(host);
    this.list = new OldTests(tests, []);
  }

  protected parts(width: number): FormPart[] {
    return this.list.parts(width).slice(1);
  }

  protected submit(): void {
    this.finishWith(true, async () => this.save(this.list.allowFailing([])));
  }
}
