import type { Agent } from "../agent/port";
import { Engine, type Services } from "../engine/engine";
import { systemClock } from "../process/clock";
import { ProjectFiles } from "../proof/project-files";
import type { Journal } from "../store/journal";
import { inspectorOf } from "./inspector";
import { workSpans } from "./session/work-spans";

export function createEngine(journal: Journal, agent: Agent, instead: Partial<Services> = {}): Engine {
  const { env } = agent;
  return new Engine(journal, {
    env,
    clock: systemClock,
    project: (root, dir) => new ProjectFiles({ root, dir, env }),
    defaultModel: agent.model,
    askInspector: inspectorOf(agent),
    async agentActedSince(sessionId, offset) {
      let acted = false;
      await agent.events(sessionId, offset).each(({ kind }) => {
        acted ||= kind === "tool-start" || kind === "rewound";
      });
      return acted;
    },
    agentWork: (sessionId) => workSpans(agent.events(sessionId, "start")),
    // Only a host knows the agent's flags, and runs outside its sandbox.
    agentSandbox: async () => null,
    endAgentServers: agent.endServers,
    ...instead,
  });
}
