import type { Agent } from "../../agent/port";
import { GoalError } from "../../goal/errors";
import type { GoalDraft } from "../../goal/settings";
import { creditsText, oneLine, plural } from "../../goal/text";
import type { Panes } from "../../panes/panes";
import { creditsOf, Interviewer } from "../../runner/interviewer";
import type { Chord, CurrentGoal } from "../goals/current-goal";
import type { Opening } from "../goals/opening";
import { draftOf, suggestionsOf } from "./draft";
import { Interview } from "./interview";

const TITLE = "Interview";

interface Parts {
  agent: Agent;
  current: CurrentGoal;
  panes: Pick<Panes, "ask" | "choose" | "editGoal" | "notice" | "prompt" | "working">;
  opening: Pick<Opening, "suggestions" | "defaults" | "start">;
  chord: Chord;
  model(): string | null;
}

export class InterviewFlow {
  /** The interview that the person left before it became a goal, and the folder that it is about. */
  #left: { interview: Interview; root: string } | null = null;
  /** This includes the interviews that were given up, because their credits count towards the goal too. */
  #interviewers: Interviewer[] = [];

  constructor(private readonly parts: Parts) {}

  async run(request: string = ""): Promise<void> {
    const { current, panes, chord } = this.parts;
    if (current.open !== null) {
      throw new GoalError(`A goal is already open. ${chord("goal")} edits it; ${chord("close")} closes it.`);
    }
    const interview = request === "" ? await this.#begin() : await this.#about(request);
    if (interview === null) return;
    this.#left = { interview, root: current.root };
    if ((await this.#converse(interview)) && (await this.#confirm(interview))) this.#left = null;
    else panes.notice(`The interview is kept. ${chord("interview")} goes on with it.`);
  }

  async #begin(): Promise<Interview | null> {
    const { current, panes } = this.parts;
    const { root } = current;
    if (this.#left?.root === root) {
      const { interview } = this.#left;
      const goesOn = await panes.choose({
        title: TITLE,
        text: `You left an interview with ${plural(interview.answers.length, "answer")}.`,
        details: [oneLine(interview.request, 200)],
        choices: [
          { value: true, label: "Go on with it" },
          { value: false, label: "Start another" },
        ],
      });
      if (goesOn !== false) return goesOn && interview;
    }
    let interview: Interview | null = null;
    const taken = await panes.prompt({
      title: TITLE,
      question:
        "What do you want done? A rough idea is enough: Copilot reads the project, then asks you about the rest.",
      verb: "begin",
      multiline: true,
      submit: async (request) => {
        interview = await this.#about(request);
      },
    });
    return taken === null ? null : interview;
  }

  async #about(request: string): Promise<Interview> {
    const { agent, current, opening, model } = this.parts;
    const { root } = current;
    const { discoverConventions } = await import("../../checks/conventions");
    const [defaults, conventions] = await Promise.all([opening.defaults(), discoverConventions(root, agent.env)]);
    const brief = { root, model: defaults.builderModel ?? model(), maxCredits: defaults.maxCredits ?? null };
    const interviewer = new Interviewer(brief, agent);
    this.#interviewers.push(interviewer);
    return new Interview(request, conventions, interviewer);
  }

  /** Resolves with whether there is a draft to confirm. */
  async #converse(interview: Interview): Promise<boolean> {
    const { panes } = this.parts;
    while (interview.proposal === null) {
      if (interview.questions !== null) {
        const answers = await panes.ask(interview.questions, interview.rounds + 1, interview.answers.length + 1);
        if (answers === null) return false;
        interview.answer(answers);
      }
      const work = panes.working(
        TITLE,
        interview.rounds === 0 ? "Reading the project…" : "Thinking your answers over…",
      );
      try {
        await interview.advance(work).finally(work.done);
      } catch (error) {
        if (work.signal.aborted) return false;
        if (!(error instanceof GoalError)) throw error;
        const way = await this.#askAfterFailure(interview, error.message);
        if (way !== "retry") return way === "write";
      }
    }
    return true;
  }

  #askAfterFailure({ answers, interviewer }: Interview, fault: string): Promise<"write" | "retry" | "later" | null> {
    const kept = answers.length === 0 ? "Your request is kept." : "Your request and your answers are kept.";
    return this.parts.panes.choose({
      title: "The interview cannot go on",
      text: `${fault} ${kept}`,
      choices: [
        { value: "write", label: "Write the goal myself", description: "The dialog opens with what you have said." },
        ...(interviewer.bound === undefined ? [{ value: "retry" as const, label: "Ask Copilot again" }] : []),
        { value: "later", label: "Leave it for now" },
      ],
    });
  }

  async #confirm(interview: Interview): Promise<boolean> {
    const { panes, opening } = this.parts;
    // The dialog holds the keyboard from the start, so that keys typed ahead never reach Copilot.
    const work = panes.working(TITLE, "Looking for checks…");
    const [defaults, discovered] = await Promise.all([opening.defaults(), opening.suggestions()]).finally(work.done);
    if (work.signal.aborted) return false;
    const suggestions = suggestionsOf(interview, discovered);
    return (await panes.editGoal(draftOf(interview, defaults), suggestions, (draft) => this.#start(draft))) !== null;
  }

  async #start(draft: GoalDraft): Promise<void> {
    const spent = this.#interviewers.flatMap((interviewer) => interviewer.spent);
    const credits = creditsOf(spent);
    if (credits >= (draft.options.maxCredits ?? Number.POSITIVE_INFINITY)) {
      throw new GoalError(`The interview has spent ${creditsText(credits)}, which count. Raise max-credits.`);
    }
    await this.parts.opening.start(draft, ({ spending }) => {
      for (const call of spent) spending.add(call);
    });
    this.#interviewers = [];
  }
}
