import type { Ecosystem } from "./ecosystem";
import { restoreBuildScript } from "./shared/build-script";
import { HASH_COMMENT } from "./shared/comments";
import { linesLike } from "./shared/dependencies";

const LISTS = /\{:\w+, *(?:"[^"]*"|git:|github:|path:)[^{}]*\},?|\bversion: *"[^"]*"/g;

export const elixir: Ecosystem = {
  name: "Elixir",

  extensions: ["ex", "exs"],
  commentLine: HASH_COMMENT,
  testCases: [/.*_(test|tests|spec|unittest)\.exs/],
  manifests: [{ name: /mix\.exs/, restore: restoreBuildScript(LISTS) }],
  dependencyFiles: [{ name: /mix\.exs/, read: linesLike(/\{:\w+,/) }],
};
