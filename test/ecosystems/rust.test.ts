import { expect, test } from "vitest";
import { inlineTests } from "../../src/ecosystems/rust/inline-tests";

const SOURCE = `/// \`\`\`
/// assert_eq!(c::add(1, 1), 2);
/// \`\`\`
pub fn add(a: u8, b: u8) -> u8 { a + b }
/* /* A nested comment. */ #[test] fn not_one() { */
#[cfg(all(test, unix))]
mod tests {
    fn five() -> u8 { 5 }
    #[test]
    fn adds() { let text = "a  {;"; assert_eq!(add(2, 3), five(), "{}", text); }
}`;

async function isKept(text) {
  const now = await inlineTests.read(text);
  return (await inlineTests.read(SOURCE)).every((before) => now.some((one) => inlineTests.keeps(before, one)));
}

test.each([
  ["new code", "a + b", "b + a", true],
  ["new layout", "five(), ", "five(), // Why.\r\n", true],
  ["a further assertion", "text); }", "text); assert!(true); }", true],
  ["a change to a comment", "not_one", "other", true],
  ["a changed helper", "{ 5 }", "{ 6 }", false],
  ["a changed string", "a  {", "a {", false],
  ["an early return", "{ let", "{ return; let", false],
  ["an ignored test", "    #[test]", "#[ignore]\n// Later.\n#[test]", false],
  ["a changed example", "1), 2", "1), 0", false],
  ["an example that no longer runs", "```", "```ignore", false],
])("after %s, the tests inside a Rust file are kept or not", async (_, from, to, kept) => {
  expect(SOURCE).toContain(from);
  expect(await isKept(SOURCE.replace(from, to))).toBe(kept);
});

test("a rewritten example is switched off, and the original comes back", async () => {
  const restored = await inlineTests.withOriginalExamples(SOURCE, SOURCE.replace("1), 2", "1), 0"));
  expect(restored).toMatch(/^\/\/\/ ```text\n/);
  expect(await isKept(restored)).toBe(true);
});
