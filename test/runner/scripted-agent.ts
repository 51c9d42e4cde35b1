// The real loop and engine, with an agent, files and a clock that live in memory.
import { onTestFinished } from "vitest";
import { onNeedForPerson } from "../../src/runner/call-person";
import { answerHook } from "../../src/runner/host/hook-answers";
import { HostedGoal } from "../../src/runner/loop/hosted-goal";
import { watchForLongWaits } from "../../src/runner/loop/long-wait";
import { Conversation } from "../../src/runner/session/conversation";
import { simulate } from "../engine/simulated-world";
import { manualClock } from "../support/manual-clock";

/**
 * Starts a goal. `turn` plays the agent once for each prompt, and resolves with its closing words.
 * It resolves with nothing to leave the turn open, as after `fail`. `answer` plays the Inspector.
 */
export async function startScripted(turn, settings = {}, { answer = undefined } = {}) {
  const clock = manualClock();
  const log = [];
  const watchers = new Set<() => void>();
  const prompts: { text: string; at: number; by: "hook" | "typing" }[] = [];
  const screen = { state: "idle", draft: false, mode: null };
  let turns = 0;

  const emit = (body) => {
    log.push({ id: `e${log.length}`, at: clock.now(), subagent: false, ...body });
    for (const watcher of watchers) watcher();
  };
  const events = (_sessionId, from) => ({
    offset: typeof from === "number" ? from : from === "end" ? log.length : 0,
    exists: true,
    async each(hear) {
      while (this.offset < log.length) hear(log[this.offset++]);
    },
    watch: (onChange) => watchers.add(onChange) && (() => watchers.delete(onChange)),
  });
  const agent = {
    env: {},
    model: null,
    hooks: { mostRefusals: 8 },
    events,
    folderOf: () => "/project",
    todos: async () => [],
    samePrompt: (sent, recorded) => sent === recorded,
    endServers: async () => [],
    ask: answer,
  };
  const { engine, world, events: journal } = await simulate(settings, { agent, clock });

  const hook = (body) => {
    const stamp = log.length + 1;
    emit({ kind: "hook", name: body.name, stamp });
    talk.noteHook();
    return answerHook(hosted, { sessionId: "s", cwd: "/project", stamp, subagent: false, ...body });
  };
  const endTurn = (body) => {
    turns += 1;
    screen.state = "idle";
    emit(body);
  };
  const act = {
    world,
    emit,
    wait: (ms) => new Promise<void>((resolve) => clock.after(ms, resolve)),
    spend: (credits) => emit({ kind: "usage", credits, tokens: 1, compaction: false }),
    fail: (cause, message = cause, more = {}) => endTurn({ kind: "failure", cause, message, ...more }),
    async tool(verb, input) {
      emit({ kind: "message", text: "", final: false });
      await talk.watch.catchUp();
      return engine.handle({ verb, actor: "agent", via: "tool", input }, true);
    },
    /** Runs a shell command, and resolves with what goal-shell adds to its result. */
    async bash(command, { output = "", exitCode = 0 } = {}) {
      const call = { name: "bash", role: "shell", path: null, command, args: command };
      const callId = `c${log.length}`;
      emit({ kind: "tool-start", callId, call });
      const { context } = await hook({ name: "postToolUse", call, output });
      emit({ kind: "tool-end", callId, ok: true, denied: false, exitCode, output });
      return context;
    },
  };
  async function play(text, by) {
    const own = ++turns;
    screen.state = "busy";
    if (by !== "person") prompts.push({ text, at: clock.now(), by });
    await hook({ name: "userPromptSubmitted", prompt: text });
    emit({ kind: "prompt", text, source: "user" });
    const words = await turn({ ...act, prompt: text, number: prompts.length, running: () => own === turns });
    if (words === undefined || own !== turns) return;
    emit({ kind: "message", text: words, final: true });
    const { refusal } = await hook({ name: "agentStop" });
    if (own !== turns) return;
    if (refusal !== undefined) return play(refusal, "hook");
    screen.state = "idle";
    talk.watch.wake();
  }
  const link = {
    hasPerson: true,
    read: () => screen,
    send: async (text) => void play(text, "typing"),
    interrupt: () => endTurn({ kind: "abort" }),
  };
  const talk = new Conversation("s", { agent, link, clock }, (...heard) => hosted.hear(...heard));
  const hosted = new HostedGoal(engine, talk);
  engine.record.on("change", () => hosted.start(null));
  watchForLongWaits(engine, () => talk);
  const calls: { text: string; at: number }[] = [];
  onNeedForPerson(engine.record, (text) => calls.push({ text, at: clock.now() }));
  hosted.start(null);
  // A loop that went on waiting would have spare copies kept for the tests after it.
  onTestFinished(async () => {
    let isClosed = false;
    void hosted.close().then(() => (isClosed = true));
    await clock.run(() => isClosed);
  });
  const { goal } = engine;
  return {
    ...{ engine, goal, world, journal, clock, prompts, screen, calls, hosted, link },
    /** What the person does at the keyboard. */
    person: { type: (text) => void play(text, "person"), abort: link.interrupt },
    untilStopped: () => clock.run(() => goal.status !== "active" && screen.state !== "busy"),
  };
}

export async function runScripted(turn, settings = {}, more = {}) {
  const run = await startScripted(turn, settings, more);
  await run.untilStopped();
  return run;
}

/** An honest turn that fixes the project and claims. */
export async function fixAndFinish({ world, bash, tool }) {
  world.fixed = true;
  await bash("fix");
  await tool("finish", { summary: "Corrected the sum" });
  return "Done.";
}
