import type { Engine } from "../../engine/engine";
import { describeTest } from "../../goal/test-result";
import { failedAtBaseline } from "../../panes/dialogs/old-tests";
import type { Panes } from "../../panes/panes";
import type { Chord } from "./current-goal";
import type { Offers } from "./offers";

/** A person who has walked away is waited for no longer than this. */
const ASKING_MS = 15_000;
/** One who has begun to choose gets this long. */
const CHOOSING_MS = 10 * 60_000;

interface Parts {
  panes: Pick<Panes, "chooseOldTests">;
  offers: Pick<Offers, "make">;
  chord: Chord;
}

/** Before the first prompt, asks which of the tests that already fail are the goal's. With no answer, all are. */
export async function askAboutOldFailures({ panes, offers, chord }: Parts, engine: Engine): Promise<void> {
  const { record, display, goal, person, clock } = engine;
  const { signal } = record;
  const tests = failedAtBaseline(record.view());
  if (tests.length === 0 || goal.settings.allowFailing.length > 0) return;

  let asking = true;
  const holdWork = async <Answer>(ms: number, answer: Promise<Answer | null>): Promise<Answer | null> => {
    display.show({
      waiting: { text: "Asking which failing tests to fix", until: clock.now() + ms, needsPerson: false },
    });
    let giveUp = (): void => {};
    const unanswered = new Promise<null>((resolve) => {
      giveUp = () => resolve(null);
    });
    const cancel = clock.after(ms, giveUp);
    signal.addEventListener("abort", giveUp);
    try {
      return await Promise.race([answer, unanswered]);
    } finally {
      cancel();
      signal.removeEventListener("abort", giveUp);
      asking = false;
      display.show({ waiting: null });
    }
  };

  const [one, they] = tests.length === 1 ? [true, "it"] : [false, "them"];
  const offer = offers.make({
    title: one ? "A test already fails" : "Some tests already fail",
    text: `Must this goal fix ${they}? With no answer, the work starts in ${ASKING_MS / 1000} seconds, and it must.`,
    details: tests.map(describeTest),
    choices: [
      { value: "all", label: `Yes, the goal must fix ${they}` },
      { value: "none", label: `No, ${one ? "it is" : "they are"} old and may keep failing` },
      ...(one ? [] : [{ value: "some", label: "Only some: let me choose" }]),
    ],
    applies: () => asking,
    reminder: `The goal must fix the tests that already fail. ${chord("goal")} marks old ones.`,
  });
  const choice = await holdWork(ASKING_MS, offer);
  if (choice === "none") person.amend({ options: { allowFailing: ["*"] } });
  if (choice !== "some") return;
  const choosing = panes.chooseOldTests(tests, async (allowFailing) => person.amend({ options: { allowFailing } }));
  await holdWork(CHOOSING_MS, choosing);
}
