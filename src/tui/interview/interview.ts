import opening from "../../../config/prompts/interview.md?raw";
import again from "../../../config/prompts/interview-again.md?raw";
import goalForm from "../../../config/prompts/interview-goal.md?raw";
import questionsForm from "../../../config/prompts/interview-questions.md?raw";
import { GoalError } from "../../goal/errors";
import type { InterviewAnswers, InterviewQuestion } from "../../panes/dialogs/interview-round";
import { lines } from "../../prompts/goal-text";
import { fenced, fill } from "../../prompts/template";
import type { Interviewer, Watch } from "../../runner/interviewer";
import { askUntilUsable } from "../../runner/side-conversation";
import { MOST_QUESTIONS, type Proposal, readReply } from "./reply";

export const MOST_ROUNDS = 4;

export interface Answer {
  question: string;
  answer: string;
}

/** The state of one interview. A cancel or a failure loses none of it, so the interview can always continue. */
export class Interview {
  readonly request: string;
  readonly conventions: string[];
  readonly interviewer: Interviewer;
  readonly answers: Answer[] = [];
  rounds = 0;
  questions: InterviewQuestion[] | null = null;
  proposal: Proposal | null = null;
  #finishing = false;
  /** How many answers the interviewer has replied to. It is null until the request itself has had a reply. */
  #answersSent: number | null = null;

  constructor(request: string, conventions: string[], interviewer: Interviewer) {
    this.request = request;
    this.conventions = conventions;
    this.interviewer = interviewer;
  }

  /** Gets the next questions, or the proposal. If the reply is unusable, it asks once more. */
  async advance(watch: Watch): Promise<void> {
    const mayAsk = !this.#finishing && this.rounds < MOST_ROUNDS;
    const next = lines(mayAsk && fill(questionsForm, { most: MOST_QUESTIONS }), fill(goalForm, {}));
    const reply = await askUntilUsable(async (prompt) => readReply(await this.interviewer.ask(prompt, watch), mayAsk), {
      prompt: this.#prompt(next),
      again(fault): string {
        watch.update("Copilot's reply was of no use. Asking again…");
        return fill(again, { fault, next });
      },
      tries: 2,
    });
    if ("fault" in reply) throw new GoalError(`Copilot's reply was of no use, twice: ${reply.fault}.`);
    this.#answersSent = this.answers.length;
    if ("goal" in reply) this.proposal = reply.goal;
    else this.questions = reply.questions;
  }

  answer({ answers, finish }: InterviewAnswers): void {
    const questions = this.questions ?? [];
    this.answers.push(...questions.map(({ question }, index) => ({ question, answer: answers[index] ?? "" })));
    this.questions = null;
    this.rounds += 1;
    this.#finishing = finish;
  }

  #prompt(next: string): string {
    const numbered = this.answers.map(({ question, answer }, index) => `Q${index + 1}: ${question}\nA: ${answer}`);
    const fresh = numbered.slice(this.#answersSent ?? 0);
    const answers = fresh.length === 0 ? "" : fenced("answers", fresh.join("\n"));
    if (this.#answersSent !== null) return lines(answers, next);
    const conventions = this.conventions.length === 0 ? "" : fenced("conventions", this.conventions.join("\n"));
    return fill(opening, { request: fenced("request", this.request), conventions, next });
  }
}
