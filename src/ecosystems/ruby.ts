import type { SuggestedCheck } from "../goal/settings";
import type { Ecosystem } from "./ecosystem";
import { HASH_COMMENT } from "./shared/comments";
import { linesLike } from "./shared/dependencies";
import { type Folder, suggest } from "./shared/folder";

export const ruby: Ecosystem = {
  name: "Ruby",

  extensions: ["rb"],
  commentLine: HASH_COMMENT,
  testCases: [/(tests?|test[-_].*|.*_(test|tests|spec|unittest))\.rb/],
  runnerConfig: [/\.rspec|\.rubocop(_todo)?\.yml|Rakefile(\.rb)?|.*\.rake/],
  dependencyFiles: [{ name: /Gemfile|.*\.gemspec/, read: linesLike(/^\s*gem\b|_dependency\b/) }],

  packageFolders: ["vendor"],

  linters: ["rubocop"],

  junitWriters: ["rspec"],

  interpreters: [/ruby/],
  signsOfTest: [/\bRSpec\b/],
  launchers: [/bundle/],
  testRunners: [/rspec/],

  discover,
};

async function discover({ has, read }: Folder): Promise<SuggestedCheck[]> {
  const source = ["Gemfile", ".rspec", "Rakefile"].find(has);
  if (source === undefined) return [];
  const run = has("Gemfile") ? "bundle exec " : "";
  const guards = has(".rubocop.yml") ? [`${run}rubocop`] : [];
  if (has(".rspec") || /\brspec\b/.test(await read("Gemfile"))) return suggest(source, `${run}rspec`, guards);
  if ((await read("bin/rails")) !== "") return suggest(source, "bin/rails test", guards);
  const task = /TestTask|task[ (]+:?["']?test\b/.test(await read("Rakefile"));
  return suggest(source, task ? `${run}rake test` : undefined, guards);
}
