import { join } from "node:path";
import type { Reporter } from "../ecosystem";
import ava from "./reporters/ava.cjs?raw";
import jest from "./reporters/jest.cjs?raw";
import mocha from "./reporters/mocha.cjs?raw";
import nodeTest from "./reporters/node-test.cjs?raw";
import preload from "./reporters/preload.cjs?raw";
import record from "./reporters/record.cjs?raw";
import tape from "./reporters/tape.cjs?raw";
import vitest from "./reporters/vitest.cjs?raw";

export const reporter: Reporter = {
  files: {
    "ava.cjs": ava,
    "jest.cjs": jest,
    "mocha.cjs": mocha,
    "node-test.cjs": nodeTest,
    "preload.cjs": preload,
    "record.cjs": record,
    "tape.cjs": tape,
    "vitest.cjs": vitest,
  },
  variable: "NODE_OPTIONS",
  load: (folder) => `--require ${JSON.stringify(join(folder, "preload.cjs"))} `,
  programs: ["node"],
  // Node may be started with leave to read only some folders.
  wasRefused: (output, folder) => output.includes("ERR_ACCESS_DENIED") && output.includes(folder),
};
