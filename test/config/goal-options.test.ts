import fc from "fast-check";
import { expect, test } from "vitest";
import { formatGoalFlags, parseGoalFlags, parseGoalLine } from "../../src/config/goal-line";
import { formatSetting, GOAL_FLAGS, parseSetting, takeGoalFlags } from "../../src/config/goal-options";
import { UsageError } from "../../src/goal/errors";
import { DEFAULT_SETTINGS } from "../../src/goal/settings";

test("goal flags are taken out, and all else is left in order", () => {
  const argv = [
    "--model",
    "m",
    "--check",
    "npm test",
    "--check=a=b",
    "--commit",
    "-i",
    "--max-time",
    "--max-time=1h30m",
    "--max-credits",
    ".5",
    "--",
    "--guard",
    "x",
  ];
  expect(takeGoalFlags(argv, { takesValue: (flag) => flag === "-i" })).toEqual({
    options: { check: ["npm test", "a=b"], commit: true, maxTime: 5_400_000, maxCredits: 0.5 },
    rest: ["--model", "m", "-i", "--max-time", "--", "--guard", "x"],
  });
});

test.each([
  [["--check"], "--check needs a value: --check CMD."],
  [["--check", "--yolo"], "--check needs a value: --check CMD."],
  [["--check", " "], "expected a command"],
  [["--max-time", "2 fortnights"], '--max-time is "2 fortnights"; expected a duration such as 90s, 15m or 2h'],
  [["--max-time", "30d"], "up to 24d"],
  [["--check-timeout", "0"], "expected a duration"],
  [["--max-passes", "none"], "expected a whole number of 1 or more"],
  [["--max-passes", "1.5"], "expected a whole number"],
  [["--max-credits", "-1"], "expected a number above 0, or none"],
  [["--max-credits", "1,5"], "expected a number above 0"],
  [["--workers=500"], "from 1 to 32"],
  [["--inspector", "often"], "expected auto, always or never"],
  [["--builder-model=--yolo"], "expected a model's name"],
])("%j is refused with the cause", (argv, message) => {
  expect(() => takeGoalFlags(argv)).toThrow(UsageError);
  expect(() => takeGoalFlags(argv)).toThrow(message);
});

test.each([
  ["don't  break the users' $(data)\n\n- {bold} too", "don't  break the users' $(data)\n\n- {bold} too", {}],
  [
    `it's broken --check "npm test -- --grep \\"a b\\"" --max-ai-credits 5`,
    "it's broken",
    { check: ['npm test -- --grep "a b"'], maxCredits: 5 },
  ],
  [
    "--max-passes=3 --check pytest fix the user's bug --commit",
    "fix the user's bug",
    { maxPasses: 3, check: ["pytest"], commit: true },
  ],
  ["fix it --check npm run test --guard 'make lint'", "fix it", { check: ["npm run test"], guard: ["make lint"] }],
  [
    'make `fmt --check x` and "--commit now" honour --verbose',
    'make `fmt --check x` and "--commit now" honour --verbose',
    {},
  ],
  ['"fix it" --require “reads well”', "fix it", { require: ["reads well"] }],
])("the goal line %j keeps its objective whole", (line, objective, options) => {
  expect(parseGoalLine(line)).toEqual({ objective, options });
});

test.each([
  ["add a --check option to the formatter", "unclear where the value of --check ends"],
  ["--check npm test fix the bug", "unclear where the value of --check ends"],
  ["fix it --max-credit 5", "Did you mean --max-credits?"],
  ['fix it --check "npm test', "no closing quote"],
])("the goal line %j is refused rather than guessed at", (line, message) => {
  expect(() => parseGoalLine(line)).toThrow(message);
});

test("a line of flags alone refuses a stray word", () => {
  expect(parseGoalFlags(" --check make test --no-commit ")).toEqual({ check: ["make test"], commit: false });
  expect(() => parseGoalFlags("--repeat 2 --gaurd x")).toThrow('"--gaurd" is not a goal flag. Did you mean --guard?');
});

test("formatted flags read back as the same options", () => {
  const text = fc.string({ minLength: 1 }).filter((value) => value !== "" && value === value.trim());
  const roundTrip = fc.property(
    fc.uniqueArray(text),
    fc.integer({ min: 1, max: 2e9 }),
    fc.boolean(),
    (check, maxTime, commit) => {
      const options = { ...DEFAULT_SETTINGS, check, maxTime, commit };
      expect(parseGoalFlags(formatGoalFlags(options))).toEqual(options);
    },
  );
  fc.assert(roundTrip, { seed: 5, numRuns: 200 });
});

test("a setting goes by either spelling, none clears it, and a misspelling gets the nearest", () => {
  expect([parseSetting("max-time", "90"), parseSetting("maxCredits", "none"), parseSetting("guard", "none")]).toEqual([
    { maxTime: 90_000 },
    { maxCredits: null },
    { guard: [] },
  ]);
  expect(() => parseSetting("max-pases", "3")).toThrow('There is no setting "max-pases". Did you mean max-passes?');
});

test("the table has every setting, and states each default as it is", () => {
  expect(GOAL_FLAGS.map(({ key }) => key).sort()).toEqual([...Object.keys(DEFAULT_SETTINGS), "require"].sort());
  for (const { key, defaultText } of GOAL_FLAGS) {
    const shown = formatSetting(key, DEFAULT_SETTINGS[key]);
    if (shown !== "none") expect(defaultText).toBe(shown);
  }
});
