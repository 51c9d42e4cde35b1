import { expect, test } from "vitest";
import { ALLOW_ALL, finish, fixAnswer } from "../../support/goals";
import { inOrder, never, say, view } from "../../support/script";
import { until } from "../../support/until";
import { startApp } from "../app";

const json = (data: object) => ({ text: `Here you are.\n\`\`\`json\n${JSON.stringify(data)}\n\`\`\``, credits: 1 });
const ask = (...questions: string[]) =>
  json({ questions: questions.map((question) => ({ question, recommended: `Usual ${question.split(" ")[1]}` })) });
const PROPOSAL = json({
  goal: {
    objective: "Make the answer 42",
    criteria: ["answer.txt holds 42"],
    outOfScope: ["The question"],
    checks: ["touch made-up"],
  },
});
const FILES = { Makefile: "test:\n\tsh check.sh\n", "AGENTS.md": "Be brief.\n" };

async function begin(app) {
  await app.ready();
  app.chord("i");
  app.type("fix the answer");
  app.press("enter");
  await app.until("Interview, round 1");
}

test("an interview leads to a confirmed goal, with its criteria, scope, rules and credits", async () => {
  const interview = [
    { ...view("answer.txt"), credits: 1 },
    ask("Which number?", "Which file?"),
    say("Well…"),
    ask("Any limits?"),
    PROPOSAL,
  ];
  const work = [fixAnswer, finish({ requirementCoverage: ["R1: cat prints the new value"] }), say("Done.")];
  const { app, sandbox, requests } = await startApp(
    inOrder([...interview, ...work]),
    [...ALLOW_ALL, "--inspector", "never"],
    FILES,
  );
  await begin(app);
  expect(app.text()).toMatch(/1\. Which number\?[\s\S]*Usual number\? \(recommended\)[\s\S]*2\. Which file\?/);
  expect(app.text()).not.toContain("Finish");
  app.type("forty-two");
  app.press("enter", "enter", "enter");
  await app.until("3. Any limits?");
  expect(requests[2].lastPrompt).toContain("Q1: Which number?\nA: forty-two\nQ2: Which file?\nA: Usual file?");
  expect(requests[3].lastPrompt).toContain("could not be used");
  app.press("enter", "down", "enter");

  await app.until("[ ] touch made-up");
  expect(requests[4].lastPrompt).not.toContain('"questions"');
  expect(requests.flatMap(({ toolNames }) => toolNames).filter((name) => !/^(view|grep|rg|glob)$/.test(name))).toEqual(
    [],
  );
  expect(app.goal).toBeUndefined();
  app.type(", at last");
  app.press("enter");
  await app.untilStatus("complete");
  expect(app.goal).toMatchObject({
    objective: "Make the answer 42, at last",
    spend: { credits: 4 },
    settings: { check: ["make test"] },
    requirements: [{ text: "answer.txt holds 42", by: "person" }],
    briefing: { scope: ["Out of scope: The question"] },
  });
  expect(requests[5].lastPrompt).toMatch(/<rules>[\s\S]*AGENTS\.md[\s\S]*`make test`/);
  expect(sandbox.exists("made-up")).toBe(false);
});

test("a cancel and two rambling replies lose none of the person's answers", async () => {
  const { app, requests } = await startApp(inOrder([ask("Which number?"), never, say("I wonder."), say("{}")], never));
  await begin(app);
  app.type("forty-two");
  app.press("enter", "enter");
  await until(() => requests.length === 2);
  app.press("escape");
  await app.until("The interview is kept");

  app.chord("i");
  await app.until("with 1 answer");
  app.press("enter");
  await app.until("no use, twice");
  expect(requests).toHaveLength(4);
  expect(requests[2].lastPrompt).toContain("A: forty-two");
  app.press("enter");
  await app.until(/fix the answer[\s\S]*Which number\? forty-two/);
});
