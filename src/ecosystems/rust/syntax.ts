import type { Syntax } from "../ecosystem";

export const syntax: Syntax = {
  grammars: { rs: "rust" },
};
