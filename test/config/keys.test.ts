import { expect, test } from "vitest";
import { actionFor, DEFAULT_BINDINGS, keysSchema, resolveBindings } from "../../src/config/keys";

test("with no overrides the bindings are the defaults", () => {
  expect(resolveBindings()).toEqual(DEFAULT_BINDINGS);
});

test.each(["ctrl+g", "Ctrl+G", "C-g", "^G", "control + g"])("%s is read as ctrl+g", (prefix) => {
  expect(resolveBindings({ prefix }).prefix).toBe("ctrl+g");
});

test("a rebound action answers to its new keys only", () => {
  const { actions } = resolveBindings(keysSchema.parse({ pause: ["shift+z", "+"], wider: "-" }));
  expect(["Z", "+", "-", "p"].map((key) => actionFor(actions, key))).toEqual(["pause", "pause", "wider", undefined]);
});

test("a form's default gives way to the person's prefix, way out and other form keys", () => {
  const { forms } = resolveBindings({ prefix: "ctrl+b", back: ["e", "ctrl+d"], textStart: "home" });
  expect(forms).toEqual({
    ...DEFAULT_BINDINGS.forms,
    cursorLeft: ["left"],
    deleteRight: ["delete"],
    lineStart: ["ctrl+a"],
    textStart: ["home"],
  });
});

test.each([
  [{ goal: "g", pause: "g" }, 'keys.goal and keys.pause are both "g"'],
  [{ pause: "hyper+p" }, 'keys.pause is "hyper+p"; expected a key'],
  [{ prefix: "x" }, "which Copilot needs for typing"],
  [{ paws: "p" }, "keys.paws is no action"],
  [{ back: [] }, "no view could be left"],
  [{ submit: "s" }, "needed for typing"],
  [{ submit: "escape" }, "leaves the dialog"],
  [{ back: "ctrl+q", submit: "ctrl+q" }, "leaves the dialog"],
  [{ newLine: "enter" }, "no form could be sent"],
  [{ lineEnd: "f2", textEnd: "f2" }, 'keys.lineEnd and keys.textEnd are both "f2"'],
  [{ prefix: "ctrl+a", lineStart: "ctrl+a" }, 'keys.prefix and keys.lineStart are both "ctrl+a"'],
])("%j is refused", (overrides, message) => {
  expect(() => resolveBindings(overrides)).toThrow(message);
});

test("a default key gives way to one that the person chose", () => {
  expect(resolveBindings({ pause: "g" }).actions).toMatchObject({ pause: ["g"], goal: [] });
  const { views } = resolveBindings({ approve: "Y", reject: "r" });
  expect(views).toMatchObject({ approve: ["Y"], approveWithNote: [], reject: ["r"], restore: [] });
});
