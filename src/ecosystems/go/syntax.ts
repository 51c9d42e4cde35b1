import type { Syntax } from "../ecosystem";
import { probes } from "./probes";

export const syntax: Syntax = {
  grammars: { go: "go" },
  probes,
};
