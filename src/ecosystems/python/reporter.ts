import { delimiter } from "node:path";
import type { Reporter } from "../ecosystem";
import pytestReporter from "./reporters/pytest_reporter.py?raw";
import record from "./reporters/record.py?raw";
import sitecustomize from "./reporters/sitecustomize.py?raw";
import unittestReporter from "./reporters/unittest_reporter.py?raw";

export const reporter: Reporter = {
  files: {
    "pytest_reporter.py": pytestReporter,
    "record.py": record,
    "sitecustomize.py": sitecustomize,
    "unittest_reporter.py": unittestReporter,
  },
  variable: "PYTHONPATH",
  load: (folder) => folder + delimiter,
  programs: ["python", "python3", "pytest"],
};
