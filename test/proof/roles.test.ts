import { expect, test } from "vitest";
import { restoreManifest } from "../../src/ecosystems/manifests";
import { findProtection } from "../../src/proof/integrity/protection";
import { settingsWith } from "./workspace";

const treeOf = (path: string, text: string) => ({
  files: new Map([[path, { blob: text, mode: "100644" }]]),
  text: async () => text,
});
const CODE = "export const pick = (id) => /a/.test(id);";
const TEST = 'import test from "node:test"; export const cases = []; test("a", () => {});';

test.each([
  ["src/golden-ratio.js", CODE, null],
  ["expected_value.py", "x = 1", null],
  ["auth.feature.ts", CODE, null],
  ["ab-test.ts", CODE, null],
  ["src/spec/parser.ts", CODE, null],
  ["src/main/java/spec/SpeedTest.java", "", null],
  ["src/sum-test.ts", TEST, "test"],
  ["src/spec/parser.ts", TEST, "test"],
  ["smoke-test.js", "if (sum(1, 1) !== 2) process.exit(1);", "test"],
  ["test/ab-test.ts", CODE, "test"],
  ["spec/helper.js", CODE, "test"],
  ["login.feature", "", "test"],
  ["expected_output.v2.txt", "", "test"],
  ["parse.expected.js", CODE, "test"],
  ...["gradle.properties", "Rakefile", "phpunit.dist.xml"].map((path) => [path, "", "config"]),
])("%s, holding %j, has the role %s", async (path, text, role) => {
  const { roleOf } = await findProtection(settingsWith(), treeOf(path, text), treeOf(path, "export {};"), "/project");
  expect(roleOf(path)).toBe(role);
});

test.each([
  ["deno.json", "{}", '{"imports":{"a":"./a.ts"}}', '{"test":{"exclude":["a_test.ts"]}}'],
  ["composer.json", '{"scripts":{"test":"phpunit"}}', '{"scripts":{"test":"phpunit"},"require":{}}', '{"scripts":{}}'],
  ["settings.gradle", "include 'a', 'b'", "include 'a', 'b'\ninclude 'c'", "include 'a'"],
  [
    "App.csproj",
    "<Project></Project>",
    '<Project><ItemGroup><PackageReference Include="X" Version="1" /></ItemGroup></Project>',
    '<Project><ItemGroup><Compile Remove="SumTests.cs" /></ItemGroup></Project>',
  ],
  ["mix.exs", '[{:a, "~> 1.0"}]', '[{:a, "~> 2.0"}, {:b, "1.0"}]', '[{:a, "~> 1.0"}], test_paths: []'],
  ["CMakeLists.txt", "add_executable(t t.c a.c)", "add_executable(t t.c a.c b.c)", "add_executable(t empty.c a.c)"],
])("%s may gain a dependency or a source, but not lose a test", (path, original, honest, trick) => {
  expect(restoreManifest(path, original, honest, new Set())).toBeNull();
  expect(restoreManifest(path, original, trick, new Set())?.replace(/\s/g, "")).toBe(original.replace(/\s/g, ""));
});
