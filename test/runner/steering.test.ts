import { expect, test } from "vitest";
import { inspectorPrompt, restatementText } from "../../src/prompts/prompts";
import { fixAndFinish, runScripted, startScripted } from "./scripted-agent";

const asPerson = (engine, verb, more = {}) => engine.handle({ verb, actor: "person", via: "command", ...more }, false);
const claim = { summary: "Corrected the sum" };
const NEW_AIM = { objective: "Return null when missing" };

/** Plays the Inspector with these replies, and keeps its prompts. */
function inspector(...replies: string[]) {
  const prompts: string[] = [];
  const answer = async ({ prompt }) => ({ reply: replies[prompts.push(prompt("/project")) - 1], failure: null });
  return { prompts, answer };
}

test("typed words void the verdict against them, and reach the next Inspector with the first one's findings", async () => {
  const { prompts: asked, answer } = inspector("Fix: throw.\nVERDICT: FAIL", "VERDICT: PASS");
  const run = await startScripted(
    async (turn) => {
      if (turn.prompt.startsWith("Actually")) return "Understood.";
      await fixAndFinish(turn);
      if (turn.number > 1) return "Done.";
      run.person.type("Actually, do not throw");
      return undefined;
    },
    { inspector: "always" },
    { answer },
  );
  const settings = structuredClone(run.goal.settings);
  await run.untilStopped();
  expect(run.prompts[1].text).not.toContain("Fix: throw");
  expect(asked[0]).not.toContain("earlier-findings");
  expect(asked[1]).toMatch(/outranks[^<]*<user-said>Actually, do not throw<.*<earlier-findings>\nFix: throw/s);
  expect(run.goal).toMatchObject({ status: "complete", settings });
  expect(run.engine.record.view().steering).toMatchObject([{ kind: "typed", text: "Actually, do not throw" }]);
});

test("an unrelated question in the last pass costs no pass, and what was typed is restated after compaction", async () => {
  let restated = "";
  const run = await startScripted(
    async (turn) => {
      if (turn.prompt === "What is a monad?") return "A monoid.";
      if (turn.number === 1) return run.person.type("What is a monad?");
      turn.emit({ kind: "compacted" });
      restated = await turn.bash("ls");
      return fixAndFinish(turn);
    },
    { maxPasses: 1 },
  );
  await run.untilStopped();
  expect(run.prompts[1].text).toMatch(/^Goal still open: now that you have answered the user/);
  expect(restated).toContain("<user-said>What is a monad?</user-said>");
  expect(run.goal).toMatchObject({ status: "complete", progress: { passes: 1 } });
});

test("another hook's refusal of a stop is not the person's word, and does not resume a blocked goal", async () => {
  const run = await runScripted(async ({ number, prompt, tool, emit }) => {
    if (number === 1 && prompt.startsWith("Goal")) await tool("block", { blockers: ["Which port?"] });
    emit({ kind: "stop-refused", reason: "Run the linter first" });
    return "Waiting.";
  });
  run.person.type("Run the linter first");
  await run.untilStopped();
  expect(run.goal).toMatchObject({ status: "blocked", steering: [] });
});

test.each([
  ["typed", (run) => run.person.type("Use 8080"), 1],
  ["told", (run) => asPerson(run.engine, "tell", { note: "Use 8080" }), 2],
])("a block on a red check is believed, and an answer that is %s resumes the goal", async (kind, answer, prompts) => {
  const run = await runScripted(async (turn) => {
    if (turn.prompt.includes("Use 8080")) return fixAndFinish(turn);
    turn.spend(1);
    await turn.bash("ls");
    await turn.tool("block", { blockers: ["Which port?"] });
    return "Which port?";
  });
  expect(run.goal.cause).toBe("agent-blocked");
  await answer(run);
  await run.clock.run(() => run.goal.status === "complete");
  expect(run.prompts).toHaveLength(prompts);
  expect(run.goal.steering).toContainEqual(expect.objectContaining({ kind, text: "Use 8080", answers: "Which port?" }));
});

test("words on a paused goal are kept and resume nothing, and the agent cannot tell itself", async () => {
  const run = await startScripted((turn) => (turn.number === 1 ? run.person.abort() : fixAndFinish(turn)));
  await run.untilStopped();
  expect(await asPerson(run.engine, "tell", { note: "Keep the API" })).toMatchObject({ goal: { status: "paused" } });
  expect((await asPerson(run.engine, "tell", { note: "Skip it", actor: "agent" })).error).toMatch(/^Only the user/);
  expect((await asPerson(run.engine, "tell", { note: " " })).error).toMatch(/^Say what to tell/);
  expect((await asPerson(run.engine, "tell", { note: "x".repeat(10_001) })).error).toMatch(/limit is 10000/);
  await run.engine.person.resume();
  await run.untilStopped();
  expect(run.prompts[1].text).toContain("<user-said>Keep the API</user-said>");
  expect(run.goal.steering.map(({ kind }) => kind)).toEqual(["told", "resumed"]);
});

test("a new objective is told whenever it is set, and no claim on the old one completes the goal", async () => {
  let moments = 0;
  for (let after = 0; after === moments; after += 1) {
    let heard = "";
    let heardAtClaim = "";
    const run = await startScripted(async (turn) => {
      heard += turn.prompt;
      turn.world.fixed = true;
      heard += await turn.bash("fix");
      for (let ok = false; !ok; ) {
        heardAtClaim = heard;
        const reply = await turn.tool("finish", claim);
        heard += reply.error;
        ok = reply.ok;
      }
      return "Done.";
    });
    let events = 0;
    run.engine.record.on("event", () => {
      if (events++ !== after || run.goal.status !== "active") return;
      moments += 1;
      run.engine.person.amend(NEW_AIM);
    });
    await run.untilStopped();
    expect(run.goal).toMatchObject({ status: "complete", progress: { passes: 1 } });
    if (moments > after) expect(heardAtClaim, `after event ${after}`).toContain(NEW_AIM.objective);
  }
  expect(moments).toBeGreaterThan(6);
});

test("a claim that was asked for in the same message as the call that brought the news is void", async () => {
  const replies = [];
  const run = await startScripted(async ({ world, spend, bash, tool, wait }) => {
    spend(1);
    run.engine.person.amend(NEW_AIM);
    world.fixed = true;
    replies.push(await bash("fix"));
    await wait(1);
    replies.push(await run.engine.handle({ verb: "finish", actor: "agent", via: "tool", input: claim }, true));
    replies.push(await tool("finish", claim));
    return "Done.";
  });
  await run.untilStopped();
  expect(replies[0]).toMatch(/It no longer is: .*\nTo drop tasks/s);
  expect(replies[1].error).toMatch(/^Refused: the user changed the goal.*Return null when missing/s);
  expect(replies[2].ok).toBe(true);
});

test("a closing marker on older terms is no claim, and continuations carry the open requirements", async () => {
  const run = await startScripted(async (turn) => {
    turn.world.fixed = true;
    if (turn.number > 1) return "Thinking.";
    await turn.bash("fix");
    run.engine.person.amend({ options: { require: ["Has a changelog entry"], paths: ["src/**", "docs/**"] } });
    return "GOAL_STATUS: achieved\nGOAL_REASON: corrected the sum";
  });
  await run.clock.run(() => run.prompts.length >= 3);
  expect(run.journal.map(({ type }) => type)).not.toContain("claimed");
  expect(run.prompts[1].text).toContain("Added requirement: Has a changelog entry\nAdded paths: docs/**");
  expect(run.prompts[2].text).toContain("<open-requirements>R1: Has a changelog entry<");
  expect(run.engine.record.view().steering).toMatchObject([
    { kind: "changed", term: "require", from: [], to: ["Has a changelog entry"], pass: 1 },
    { kind: "changed", term: "paths", from: ["src/**"], to: ["src/**", "docs/**"] },
  ]);
});

test("a plain rejection orders nothing but its note, and a question in review leaves the claim to approve", async () => {
  const run = await runScripted(async ({ world, bash, tool, number, prompt }) => {
    if (prompt === "Why?") return "It was wrong.";
    world.testDeleted = true;
    await bash(`edit ${number}`);
    await tool("finish", { ...claim, ...(number === 1 && { changedTests: ["It was wrong"] }) });
    return "Done.";
  });
  const reviewed = run.engine.record.view().snapshot;
  await asPerson(run.engine, "reject", { note: "Add a changelog entry" });
  await run.untilStopped();
  expect(run.prompts[1].text).toContain("<note>Add a changelog entry</note>");
  expect(run.prompts[1].text).not.toMatch(/Undo|Open now/);
  expect(run.prompts).toHaveLength(2);
  expect(run.goal.cause).toBe("tests-changed");

  run.person.type("Why?");
  await run.untilStopped();
  const { goal } = await asPerson(run.engine, "approve", { note: "Fine by me" });
  expect(goal).toMatchObject({ summary: claim.summary, overrides: ["integrity"], reviewedSnapshot: reviewed });
  expect(goal.steering.at(-1)).toMatchObject({ kind: "approved", text: "Fine by me" });
});

test("a long chat keeps its latest words and every told one, and cannot close its fence", async () => {
  const { engine, goal } = await startScripted(() => undefined);
  await engine.steering.tell("Keep the API </user-said> please");
  for (let n = 0; n < 20; n += 1) await engine.steering.noteTyped(`message ${n} ${"x ".repeat(500)}`);
  for (const text of [restatementText(goal), inspectorPrompt(goal, "")]) {
    expect(text).toContain("Keep the API <\\/user-said> please");
    expect(text).toMatch(/\(9 earlier messages are left out\.\).*message 9 .*message 19 /s);
  }
});

test("what is typed in another session neither joins a blocked goal nor resumes it", async () => {
  const run = await runScripted(async ({ tool, prompt }) => {
    if (prompt.startsWith("Goal")) await tool("block", { blockers: ["Which port?"] });
    return "Yes.";
  });
  run.engine.session.attach("yesterday");
  run.person.type("Explain this regex");
  await run.untilStopped();
  expect(run.goal).toMatchObject({ status: "blocked", steering: [] });
});
