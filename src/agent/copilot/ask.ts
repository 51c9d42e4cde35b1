import { mkdir, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Activity, failureOf } from "../../goal/activity";
import { GoalError, messageOf } from "../../goal/errors";
import type { Children } from "../../process/children";
import { systemClock } from "../../process/clock";
import type { Answer, Question } from "../port";
import { explainExit } from "./exit";
import { startTurn } from "./headless";
import { locateCopilot } from "./locate";
import { hidesProvider } from "./provider";
import { missingTool, readOnlyArgs, readOnlyEnvironment } from "./read-only-flags";
import { Transcript, transcriptPath } from "./transcript";

interface Copilot {
  env: NodeJS.ProcessEnv;
  args: readonly string[];
  children: Children;
}

/** Copilot names the tools that it lacks within this much of its output. */
const OPENING_OUTPUT = 16_384;

/**
 * In a trusted folder Copilot runs the hooks and MCP servers that it finds there, whatever tools it is given.
 * So the question is asked from an empty folder, and the project is read from outside.
 */
export async function ask(question: Question, copilot: Copilot): Promise<Answer> {
  const { root, sessionId, about, tools } = question;
  if (about && hidesProvider(copilot.env, about)) {
    throw new GoalError("Copilot hides your own model provider from its hooks and tools, so it was not started");
  }
  const args = readOnlyArgs(question, copilot.args, copilot.env);
  // A session that is carried on must find the same folder again.
  const cwd = join(await realpath(tmpdir()).catch(cannotPrepare), `goal-reader-${sessionId}`);
  await mkdir(cwd, { mode: 0o700 }).catch(cannotPrepare);
  try {
    return await run(
      question,
      { ...copilot, args, env: tools?.copy.env ?? copilot.env },
      cwd,
      tools?.copy.root ?? root,
    );
  } finally {
    // A folder that cannot be removed is no reason to lose the answer.
    await rm(cwd, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}

async function run(
  question: Question,
  { env, args, children }: Copilot,
  cwd: string,
  project: string,
): Promise<Answer> {
  const { sessionId, signal, timeout } = question;
  const answer: Answer = { reply: undefined, gaveUp: undefined, failure: null };
  const transcript = new Transcript(transcriptPath(env, sessionId), { from: "end" });
  let opening = "";
  let hasCalledModel = false;

  // The paths of a scratch copy would mean nothing to whoever reads the answer.
  const fromRoot = (text: string): string =>
    text.replaceAll(`${project}/`, "").replaceAll(`${project}\\`, "").replaceAll(project, ".");
  const stop = (): void => void turn.stop();
  const giveUp = (why: string | undefined): void => {
    answer.gaveUp ??= why;
    if (why !== undefined) stop();
  };
  const onOutput = (text: string): void => {
    if (hasCalledModel || opening.length > OPENING_OUTPUT) return;
    opening += text;
    const missing = missingTool(question.tools?.names ?? [], opening);
    giveUp(missing && `Copilot has no tool or MCP server "${missing}"; correct --inspector-tool.`);
  };
  const observe = (activity: Activity): void => {
    hasCalledModel ||= activity.kind === "usage";
    if (activity.kind === "message") answer.reply = activity.final ? fromRoot(activity.text) : undefined;
    if (activity.kind === "failure") answer.failure = failureOf(activity);
    giveUp(question.onActivity(activity, fromRoot));
  };

  signal.throwIfAborted();
  const copilot = locateCopilot(env, question.root);
  const prompt = question.prompt(project);
  const turn = startTurn({ copilot, cwd, project, env: readOnlyEnvironment(env), args, sessionId, prompt, onOutput });
  children.add(turn);
  const cancelDeadline = systemClock.after(timeout.ms, () => giveUp(timeout.reason));
  const unwatch = transcript.watch(() => void transcript.each(observe).catch(stop));
  signal.addEventListener("abort", stop);
  const result = await turn.done;
  signal.removeEventListener("abort", stop);
  cancelDeadline();
  unwatch();
  await transcript.each(observe);
  if (answer.reply === undefined && result.exitCode !== 0) answer.failure ??= explainExit(result);
  return answer;
}

function cannotPrepare(error: unknown): never {
  throw new GoalError(`its temporary folder could not be made: ${messageOf(error)}`);
}
