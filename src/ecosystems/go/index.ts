import type { Ecosystem } from "../ecosystem";
import { linesLike } from "../shared/dependencies";
import { suggest } from "../shared/folder";
import { copying } from "./copying";
import { countGo, readGo } from "./results";
import { adjustRun } from "./run";
import { syntax } from "./syntax";
import { testing } from "./testing";

export const go: Ecosystem = {
  name: "Go",
  ...testing,

  extensions: ["go"],
  syntax,
  testCases: [/.*_(test|tests|spec|unittest)\.go/],
  testsShareFolder: true,
  runnerConfig: [/\.golangci\.(json|ya?ml|toml)|go\.work/],
  dependencyFiles: [{ name: /go\.mod/, read: linesLike(/\bv\d/) }],
  lockFiles: [/go\.sum/],

  ...copying,
  packageFolders: ["vendor"],
  buildCaches: ({ env, userCache }) => [env.GOCACHE || `${userCache}/go-build`],

  linters: ["gofmt", "golangci-lint", "staticcheck"],
  otherLinters: ["vet", "fmt"],

  adjustRun,
  resultReaders: [readGo],
  countReaders: [countGo],
  chatter: [/^\s*(=== RUN|--- PASS)/],

  discover: async ({ has }) => (has("go.mod") ? suggest("go.mod", "go test ./...", ["go vet ./..."]) : []),
};
