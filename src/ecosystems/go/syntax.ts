import type { Syntax } from "../ecosystem";

export const syntax: Syntax = {
  grammars: { go: "go" },
};
