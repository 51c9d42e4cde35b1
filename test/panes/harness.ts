import { stripVTControlCharacters } from "node:util";
import { vi } from "vitest";
import { DEFAULT_BINDINGS } from "../../src/config/keys";
import { BUILT_IN_THEMES } from "../../src/config/theme";
import { Panes } from "../../src/panes/panes";
import { NOW, SUGGESTIONS } from "./sample-goals";

const PLAIN_ACTIONS =
  "openGoal editGoal pause resume close approve reject commit runChecks addItem reorderItems strikeItem set submitCommand interview plan saveLayout detach restore loadRestoreDiff";

/** Panes with recording actions and a clock that only the test moves. */
export function setUp({ goal = null, cols = 140, rows = 40, ...options } = {}) {
  const actions = {
    ...Object.fromEntries(PLAIN_ACTIONS.split(" ").map((name) => [name, vi.fn(async () => {})])),
    prepareGoal: vi.fn(async () => ({ draft: { objective: "", options: {} }, suggestions: SUGGESTIONS })),
    loadDiff: vi.fn(async () => ""),
    loadLog: vi.fn(async () => ""),
  };
  const clock = { now: NOW };
  const onChange = vi.fn();
  const defaults = { theme: BUILT_IN_THEMES.dark, colours: 24, bindings: DEFAULT_BINDINGS };
  const panes = new Panes({ ...defaults, actions, onChange, now: () => clock.now, ...options });
  panes.resize(cols, rows);
  panes.show(goal);

  const text = () => panes.surfaces.flatMap((surface) => surface.rows.map(stripVTControlCharacters)).join("\n");
  const settle = async () => {
    text();
    await new Promise(setImmediate);
  };
  const press = async (...names) => {
    for (const name of names) {
      panes.press({ name, text: name.length === 1 ? name : "" });
      await settle();
    }
  };
  const type = (typed) => {
    for (const character of typed) panes.press({ name: character === " " ? "space" : character, text: character });
  };
  const run = async (action) => {
    panes.run(action);
    await settle();
  };
  const find = (wanted) => {
    for (const { x, y, rows } of panes.surfaces.toReversed()) {
      const plain = rows.map(stripVTControlCharacters);
      const row = plain.findIndex((line) => line.includes(wanted));
      if (row >= 0) return { x: x + plain[row].indexOf(wanted), y: y + row };
    }
    throw new Error(`"${wanted}" is not on screen:\n${text()}`);
  };
  const click = async (wanted) => {
    panes.mouse({ kind: "press", ...find(wanted) });
    await settle();
  };
  return { panes, actions, clock, onChange, text, settle, press, type, run, find, click };
}
