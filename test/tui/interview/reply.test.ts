import { expect, test } from "vitest";
import { readReply } from "../../../src/tui/interview/reply";

const question = { question: "Which {one}?", recommended: 'The "first" }' };
const goal = { objective: "Do it", criteria: ["It is done"] };

test("JSON is found among words, fences and an echo of the form, and at most five questions are asked", () => {
  const text = `You want {"questions": [ broken. So:\n\`\`\`json\n${JSON.stringify({ questions: Array(7).fill(question) }, null, 2)}\n\`\`\`\nOK {}`;
  expect(readReply(text, true)).toEqual({ questions: Array(5).fill(question) });
});

test("a goal needs no scope or checks, and shows no escape bytes", () => {
  const text = JSON.stringify({ questions: [], goal: { ...goal, criteria: ["It is\x1b[2J\ndone"] } });
  expect(readReply(text, true)).toEqual({ goal: { ...goal, inScope: [], outOfScope: [], checks: [] } });
});

test.each([
  ["", true, "it held no JSON object with questions or a goal"],
  [{ questions: [{ question: "Why?" }] }, true, "questions.0.recommended was missing or of the wrong type"],
  [{ questions: [{ ...question, question: "so ".repeat(900) }] }, true, "questions.0.question was too long"],
  [{ questions: [question] }, false, "it asked more questions, where the goal was due"],
  [{ goal: { ...goal, criteria: [] } }, true, "goal.criteria was empty"],
  [{ goal: { ...goal, objective: " " } }, false, "goal.objective was empty"],
])("an unusable reply is named for what it lacks: %#", (reply, mayAsk, fault) => {
  expect(readReply(JSON.stringify(reply), mayAsk)).toEqual({ fault });
});
