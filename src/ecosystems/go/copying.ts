import type { Copying } from "../copying";
import { neighboursNamed } from "../shared/neighbours";

/** A `replace` in go.mod, or a `use` in go.work. */
const MODULE_FOLDER = /(?:=>|^\s*(?:use\s)?)\s*"?(\.\.\/[^\s"]+)/gm;

export const copying: Copying = {
  findOutside: async (project) => ({
    packages: await neighboursNamed(project, /(^|\/)go\.(mod|work)$/, MODULE_FOLDER),
  }),
};
