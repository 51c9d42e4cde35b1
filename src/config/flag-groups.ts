import { GOAL_FLAGS, type GoalFlag, type OptionKey } from "./goal-flags";

export interface FlagGroup {
  title: string;
  flags: GoalFlag[];
}

/** A flag that is in no group here is listed last. */
const GROUPS: Readonly<Record<string, readonly OptionKey[]>> = {
  "The usual goal flags": ["check", "guard", "detectChecks", "require", "maxCredits", "maxTime"],
  "Other ways to check": [
    "hiddenCheck",
    "measure",
    "target",
    "serve",
    "serveUrl",
    "allowFailing",
    "repeat",
    "checkTimeout",
  ],
  "What counts as proof": ["minBasis", "inspector", "inspectorTool", "mutants"],
  "What may be changed": ["paths", "protect", "allowEdits", "confine", "confineChecks"],
  "Limits and retries": ["maxPasses", "passTimeout", "maxWalls", "interval", "attempts", "workers"],
  Models: ["builderModel", "inspectorModel", "fallbackModel"],
};

/** The goal flags as help shows them. The first group is all that most goals need. */
export function flagGroups(): FlagGroup[] {
  const grouped = Object.values(GROUPS).flat();
  return [
    ...Object.entries(GROUPS).map(([title, keys]) => ({
      title,
      flags: keys.flatMap((wanted) => GOAL_FLAGS.filter(({ key }) => key === wanted)),
    })),
    { title: "Other goal flags", flags: GOAL_FLAGS.filter(({ key }) => !grouped.includes(key)) },
  ];
}
