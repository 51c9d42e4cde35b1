import { expect, test } from "vitest";
import { foldBacklog, newBacklog } from "../../src/backlog/backlog";
import { parseList } from "../../src/backlog/lists/read-list";
import { matchItems } from "../../src/backlog/match-items";

/** For each item of the edited list, its place in the earlier one, -1 for a new item, or "?" for one in doubt. */
function places(before, after, { landed = true } = {}) {
  const backlog = newBacklog("b");
  const items = matchItems(parseList(before, "f"), []);
  foldBacklog(backlog, { type: "listed", hash: "", items });
  for (const item of backlog.items.values()) Object.assign(item, { landed, work: {} });
  return matchItems(parseList(after, "f"), [...backlog.items.values()]).map(({ id, resembles }) =>
    resembles ? "?" : items.findIndex((item) => item.id === id),
  );
}

test.each([
  ["- Add tax\n- Add tips", "- New\n- Add tips\n- add `tax`.", [-1, 1, 0]],
  ["- Fix it\n  - in a\n- Fix it\n  - in b", "- Fix it\n  - in b\n- Fix it\n  - in a", [1, 0]],
  ["- Add a dicsount", "- Add a discount", [0]],
  ["- Add CSV import", "- Add CSV export", ["?"]],
  ["- Add tax\n- Add tips", "- Add coupons\n- Add a refund", [-1, -1]],
  ["- Add a discount\n  - Rounds to cents", "- New\n- Work out the discount\n  - Rounds to cents", [-1, 0]],
  ["- Add a discount\n  - Rounds to cents", "- Take money off\n  - Rounds to cents", [0]],
  ["- Make alpha\n  - check: `test -f alpha`", "- Create alpha now\n  - check: `test -f alpha`", [0]],
  ["- Test import\n  - check: `npm test`", "- Test export\n  - check: `npm test`", ["?"]],
  ["- Add tax\n  - Has tests\n- Add tips\n  - Has tests", "- Add VAT\n  - Has tests\n- Add tips", ["?", 1]],
  ["- Add a discount", "- New\n- Add a discount for members", [-1, "?"]],
  ["- Add a discount", "- Add a discount\n- Add a discount for members", [0, -1]],
  ["- Support version 1", "- Support version 2", ["?"]],
  ['[{"number":4,"title":"Old"}]', '[{"number":5,"title":"Old"},{"number":4,"title":"New"}]', [-1, 0]],
])("landed items are recognised after an edit, and new ones never taken for them (%#)", (before, after, expected) => {
  expect(places(before, after)).toEqual(expected);
});

test("an item that has not landed keeps its work when it is reworded", () => {
  expect(places("- Add a discount function", "- Add a rounded discount function", { landed: false })).toEqual([0]);
});
