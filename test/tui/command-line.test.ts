import { expect, test } from "vitest";
import { slashGoalLine, wholeDraft } from "../../src/tui/copilot/slash-goal";
import { finish, fixAnswer } from "../support/goals";
import { inOrder, never, say } from "../support/script";
import { gate, startApp } from "./app";

test("/goal is ours, typed or pasted, with its verbs; Copilot's other commands and prompts stay Copilot's", async () => {
  const late = gate(say("Stopping."));
  const script = inOrder([say("It is a command."), late, fixAnswer, finish(), say("Fixed."), never]);
  const { app, requests } = await startApp(script, ["--allow-all"]);
  const closed = () => app.until((text) => !text.includes("esc cancel") && app.box === "");
  await app.ready();
  await app.submit("/usage");
  await app.until(/Session Usage|Changes/);
  await app.submit("what is /goal for");
  await app.until("It is a command.");
  expect(app.goal).toBeUndefined();

  app.type("/goal set passes 9\r");
  await app.until("max-passes is 9 for the next goal");
  app.type("/goal Make the answer 42 --max-credtis 5\r");
  await app.until("Did you mean --max-credits?");
  app.press("escape");
  await closed();
  app.paste('/goal Make the answer 42 --check "sh check.sh" --max-ai-credits 5\n');
  await app.until("enter run");
  app.press("enter");
  await app.until(() => late.reached);
  expect(app.goal).toMatchObject({ objective: "Make the answer 42", settings: { maxPasses: 9, maxCredits: 5 } });

  app.type("/goal");
  await app.until("Set an autopilot objective");
  app.press("enter");
  app.type("off\r");
  await app.untilStatus("paused");
  late.open();
  await app.until("Stopping.");
  await closed();
  await app.command("blocked no network here");
  await app.untilStatus("blocked");
  await closed();
  await app.command("view");
  await app.until(/no network here[\s\S]*esc leave/);
  app.press("escape");
  await app.command("complete");
  await app.until("Complete it anyway");
  app.press("escape");
  await app.command("continue");
  await app.untilStatus("complete");
  await app.until("Fixed.");
  await app.command("clear");
  await app.until("The goal is cleared");
  expect(requests.filter(({ lastPrompt }) => /\n\/goal|Autopilot objective/.test(lastPrompt))).toEqual([]);

  await app.ready();
  await app.submit("/autopilot Write the notes");
  await app.until(() => app.goal.objective === "Write the notes");
  expect(app.goal).toMatchObject({ status: "active", openedBy: "person" });
});

test("only a whole /goal at the start of the box opens the command line", () => {
  const space = { name: "space", text: " " };
  const paste = (text: string) => ({ name: "paste", text });
  expect(slashGoalLine("/goal", space)).toBe("");
  expect(slashGoalLine("/goal pause", { name: "enter", text: "" })).toBe("pause");
  expect(slashGoalLine("", paste("/goal one\ntwo\n"))).toBe("one\ntwo");
  expect(slashGoalLine("/goa", { name: "l", text: "l" })).toBeUndefined();
  for (const typed of ["/goals", "/go", "see /goal", "/goal/x"]) expect(slashGoalLine(typed, space)).toBeUndefined();
  expect(wholeDraft("/goal [on|off|<objective>] [--max-ai-credits <N>]")).toBe("/goal");
  expect(wholeDraft("/goal [Paste #1 - 30 lines]")).toBeNull();
});
