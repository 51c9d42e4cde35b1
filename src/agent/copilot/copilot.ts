import { Children } from "../../process/children";
import type { Agent, RunningTurn } from "../port";
import { readCopilotArgs, withSecretNames } from "./arguments";
import { argsForCopy } from "./copy-flags";
import { endOfRun } from "./exit";
import { formatHookAnswer, MAX_STOP_BLOCKS, parseHook } from "./hook-payload";
import { prepareLaunch } from "./launch";
import { locateCopilot } from "./locate";
import { samePrompt } from "./prompt-input";
import { sandboxFault, usesSandbox } from "./sandbox";
import { sessionCwd } from "./sessions";
import { runsDetached } from "./shells";
import { readSessionPlan, readTodos } from "./todos";
import { Transcript, transcriptPath } from "./transcript";

/** GitHub Copilot CLI as an `Agent`. `args` are the person's own flags for it. */
export function createCopilot(given: NodeJS.ProcessEnv, args: readonly string[] = []): Agent {
  const env = withSecretNames(given, args);
  const { model, mayEdit, hidesGoalTools, autopilot } = readCopilotArgs(args, env);
  const children = new Children();
  return {
    env,
    model: model ?? (env.COPILOT_MODEL || null),
    mayEdit,
    hidesGoalTools,
    autopilot,
    children,
    hooks: { mostRefusals: MAX_STOP_BLOCKS, parse: parseHook, format: formatHookAnswer },
    events: (sessionId, from) => new Transcript(transcriptPath(env, sessionId), { from }),
    folderOf: (sessionId) => sessionCwd(env, sessionId),
    todos: (sessionId) => readTodos(env, sessionId),
    plan: (sessionId) => readSessionPlan(env, sessionId),
    samePrompt,
    runsDetached: (key, since) => runsDetached(env, key, since),
    requireInstalled: (cwd) => void locateCopilot(env, cwd),
    endServers: async (...where) => (await import("./leftover-servers")).endLeftoverServers(...where),
    sandbox: async () => (usesSandbox(args, env) ? { fault: await sandboxFault(env) } : null),
    prepareLaunch: () => prepareLaunch(env),
    startTurn({ launch, cwd, sessionId, model: chosen, prompt }): RunningTurn {
      const options = {
        copilot: locateCopilot(env, cwd),
        cwd,
        env: { ...env, ...launch.env },
        args: [...launch.args, ...args, ...(chosen === null ? [] : [`--model=${chosen}`])],
        sessionId,
        prompt,
      };
      const started = import("./headless").then(({ startTurn }) => {
        const turn = startTurn(options);
        children.add(turn);
        return turn;
      });
      return {
        done: started.then(({ done }) => done).then(endOfRun),
        stop: async () => (await started).stop(),
      };
    },
    ask: async (question) => (await import("./ask")).ask(question, { env, args, children }),
    forCopy: (root, copyEnv) => createCopilot(copyEnv, argsForCopy(args, root)),
  };
}
