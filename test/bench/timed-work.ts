// What the benchmarks time on a running Copilot: a launch, a key, a tool step and a stop.
import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { expect } from "vitest";
import { MAX_STOP_BLOCKS } from "../../src/agent/copilot/hook-payload";
import { listGoals } from "../../src/store/lookup";
import { scribble } from "../support/goals";
import { bash, say, view } from "../support/script";
import type { Contender } from "./contenders";
import { interleave, timed } from "./measure";

/** For the last Copilot's processes to go. */
const BETWEEN_LAUNCHES_MS = 300;
const WARM_UP_KEYS = 20;
const LONGEST_DRAFT = 20;
/** Lets one Copilot finish its frame before the next gets a key. */
const BETWEEN_KEYS_MS = 12;
const STEPS_IN_A_ROW = 5;
/** Lets one Copilot finish drawing before the next takes its turn. */
const BETWEEN_TURNS_MS = 150;
/** A model takes longer than this over its closing words, so the transcript is up to date when they come. */
const THINKING_MS = 250;

export const STOP = say("That should do.");

/** Times a start, up to a prompt that has echoed a key. */
export async function launch(contender: Contender, beforeClosing = (_terminal) => {}) {
  contender.sessionId = randomUUID();
  const ms = await timed(async () => {
    await contender.start().untilIdle();
    contender.terminal.type("x");
    await contender.untilDraft("x");
  });
  beforeClosing(contender.terminal);
  await contender.terminal.close();
  await delay(BETWEEN_LAUNCHES_MS);
  return ms;
}

export async function typeInto(contenders: Record<string, Contender>, keys: number) {
  const typists = Object.fromEntries(Object.entries(contenders).map(([name, contender]) => [name, typist(contender)]));
  await interleave(WARM_UP_KEYS, typists);
  return interleave(keys, typists);
}

/** Each call presses one key, and times it until the input box shows it. The draft grows, then shrinks. */
function typist(contender: Contender) {
  let [draft, presses] = ["", 0];
  return async () => {
    const erases = Math.floor(presses++ / LONGEST_DRAFT) % 2 === 1;
    const key = erases ? "\x7f" : String.fromCharCode(97 + (presses % 26));
    draft = erases ? draft.slice(0, -1) : draft + key;
    await delay(BETWEEN_KEYS_MS);
    return timed(() => {
      contender.terminal.type(key);
      return contender.untilDraft(draft);
    });
  };
}

let calls = 0;
/** Each call differs and a file changes, or goal-shell would end the turn for making no progress. */
export const STEP_KINDS = {
  "shell command": () => bash(`echo step ${++calls} | tee step.txt`),
  "file read": ({ sandbox }: Contender) => {
    sandbox.write(`${++calls}.txt`, `step ${calls}\n`);
    return view(sandbox.path(`${calls}.txt`));
  },
};

/** Each call times a few tool steps in a row. */
export function stepsOf(contender: Contender, kind: string) {
  return async () => {
    const times = [];
    await delay(BETWEEN_TURNS_MS);
    while (times.length < STEPS_IN_A_ROW) times.push(await contender.model.step(STEP_KINDS[kind](contender)));
    expect((await contender.model.request()).lastText).toContain(`step ${calls}`);
    return times;
  };
}

/** Each call times one stop that the hook answers. The stops that need a typed prompt go to `typed`. */
export function stopsOfGoal(contender: Contender, typed: number[]) {
  let stops = 0;
  const stop = async () => {
    const ms = await editAndStop(contender, ++stops);
    const [goal] = listGoals(contender.sandbox.goalHome).goals;
    return ms - goal.evidence.lastRuns.get("sh check.sh").run.durationMs;
  };
  return async () => {
    const ms = await stop();
    if (stops % (MAX_STOP_BLOCKS + 1) === MAX_STOP_BLOCKS) typed.push(await stop());
    return ms;
  };
}

export async function editAndStop({ model }: Contender, n: number) {
  await model.step(scribble(n));
  await delay(THINKING_MS);
  const ms = await model.step(STOP);
  expect((await model.request()).lastText).toContain("Goal still open");
  return ms;
}
