import { join } from "node:path";
import { parse } from "jsonc-parser";
import type { SuggestedCheck } from "../goal/settings";
import type { Ecosystem } from "./ecosystem";
import { SLASH_COMMENT } from "./shared/comments";
import { jsonDependencies } from "./shared/dependencies";
import { type Folder, suggest } from "./shared/folder";
import { restoreKeys } from "./shared/json";

export const php: Ecosystem = {
  name: "PHP",

  extensions: ["php"],
  commentLine: SLASH_COMMENT,
  testCases: [/.*[a-z0-9](Tests?|IT)\.php/],
  runnerConfig: [/(phpunit|behat|codeception)(\.dist)?\.(xml|ya?ml)(\.dist)?/],
  manifests: [
    {
      name: /composer\.json/,
      restore: (original, current) => restoreKeys(original, current, ["scripts", "autoload-dev"]),
    },
  ],
  dependencyFiles: [{ name: /composer\.json/, read: jsonDependencies }],

  packageFolders: ["vendor"],

  junitWriters: ["phpunit"],

  interpreters: [/php/],
  testRunners: [/phpunit/],

  discover,
};

async function discover({ names, has, read }: Folder): Promise<SuggestedCheck[]> {
  const source = has("composer.json") ? "composer.json" : names.find((name) => name.startsWith("phpunit."));
  if (source === undefined) return [];
  const text = await read(source);
  if (parse(text)?.scripts?.test) return suggest(source, "composer test", []);
  const usesPhpUnit = text.includes("phpunit") || names.some((name) => name.startsWith("phpunit."));
  const runner = text.includes("pestphp/pest") ? "pest" : usesPhpUnit ? "phpunit" : undefined;
  return suggest(source, runner && join("vendor", "bin", runner), []);
}
