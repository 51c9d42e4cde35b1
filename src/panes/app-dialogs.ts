import type { PlanDraft } from "../backlog/plan/plan-draft";
import type { GoalDraft, SuggestedCheck } from "../goal/settings";
import type { TestResult } from "../goal/test-result";
import { Choice, type ChoiceOptions, type Question } from "./dialogs/choice";
import { CommandLine } from "./dialogs/command-line";
import { GoalForm } from "./dialogs/goal-form";
import { type InterviewAnswers, type InterviewQuestion, InterviewRound } from "./dialogs/interview-round";
import { OldTestsForm } from "./dialogs/old-tests";
import { Prompt, type PromptOptions } from "./dialogs/prompt";
import { type BusyDialog, Working } from "./dialogs/working";
import type { Layer } from "./layer";
import type { LayerStack } from "./layer-stack";
import { PlanBoard } from "./views/plan-board";

/** Each of these dialogs asks the person something, and resolves to null on Esc. */
export abstract class AppDialogs {
  protected abstract readonly stack: LayerStack;
  private readonly commandHistory: string[] = [];

  choose<Value>(options: ChoiceOptions<Value>): Promise<Value | null> {
    return this.present(new Choice(this.stack, options));
  }

  /** "No" is selected at first, unless `initial` is true. */
  async confirm(question: Question & { yes?: string; no?: string; initial?: boolean }): Promise<boolean> {
    const { yes = "Yes", no = "No", initial = false } = question;
    const choices = [
      { value: true, label: yes },
      { value: false, label: no },
    ];
    return (await this.choose({ ...question, choices, initial })) === true;
  }

  /** With `submit`, the dialog stays up until that resolves, and shows its error. */
  editGoal(
    draft: GoalDraft,
    suggestions: SuggestedCheck[],
    submit: (draft: GoalDraft) => Promise<unknown> = async () => {},
    offersHelp: boolean = false,
  ): Promise<GoalDraft | null> {
    return this.present(
      new GoalForm(this.stack, draft, suggestions, { title: "New goal", verb: "start", submit, offersHelp }),
    );
  }

  /** `save` gets the texts for `--allow-failing`. */
  chooseOldTests(tests: TestResult[], save: (allowFailing: string[]) => Promise<unknown>): Promise<true | null> {
    return this.present(new OldTestsForm(this.stack, tests, save));
  }

  prompt(options: PromptOptions): Promise<string | null> {
    return this.present(new Prompt(this.stack, options));
  }

  /** `first` is the first question's number, which runs on from round to round. */
  ask(questions: InterviewQuestion[], round: number = 1, first: number = 1): Promise<InterviewAnswers | null> {
    return this.present(new InterviewRound(this.stack, questions, round, first));
  }

  /** Resolves with true once the plan has started. The demo starts it by itself, after `startAfterMs`. */
  showPlan(draft: PlanDraft, start: () => Promise<boolean>, startAfterMs?: number): Promise<true | null> {
    const board = new PlanBoard(this.stack, draft, start);
    const enter = { name: this.stack.bindings.views.select[0] ?? "", text: "" };
    const timer = startAfterMs === undefined ? undefined : setTimeout(() => board.press(enter), startAfterMs);
    this.stack.closeViews();
    return this.present(board).finally(() => clearTimeout(timer));
  }

  working(title: string, text: string): BusyDialog {
    const layer = new Working(this.stack, title, text);
    this.stack.open(layer);
    return layer.work;
  }

  /** Resolves to the line once `actions.submitCommand` has taken it. `initialText` is what follows `/goal `. */
  commandLine(initialText: string = ""): Promise<string | null> {
    return this.present(new CommandLine(this.stack, initialText, this.commandHistory));
  }

  private present<Result>(layer: Layer<Result>): Promise<Result | null> {
    this.stack.open(layer);
    return layer.result;
  }
}
