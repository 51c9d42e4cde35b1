// An experiment that needs only some test files runs the person's own command in a copy that lacks the others. That
// works with any runner, and needs none of its flags.
import { posix } from "node:path";
import type { Run } from "../../checks/run-check";
import { ecosystemOf } from "../../ecosystems/registry";
import type { Mix } from "../../workspace/copies/mix";
import { readBlobs } from "../../workspace/snapshots/trees";
import { withOnlyTests } from "../code/test-names";
import type { ProofContext } from "../integrity/context";
import { packageNamer } from "../packages";
import { runOnMix } from "../run-on-mix";
import { judgeByTests, resultsOf, testCommands, testsOnly } from "./test-runs";

export interface Focus {
  /** What takes the other test files away. It is empty where all tests run. */
  mix: Mix;
  /** The test files that count. Undefined for all. */
  files?: ReadonlySet<string>;
}

export const ALL_TESTS: Focus = { mix: [] };

/** Leaving out fewer files than this saves less than the run costs that shows it to be harmless. */
const FEWEST_LEFT_OUT = 4;

/** Takes away the test files that are not `wanted`, as far as the rest can run without them. */
export async function focusOn(context: ProofContext, wanted: ReadonlySet<string>): Promise<Focus> {
  const { now, protection, runs, store } = context;
  const all = [...new Set([...(await resultsOf(runs)).values()].map(({ file }) => file))];
  const others = all.filter((file) => !wanted.has(file) && now.files.has(file) && protection.roleOf(file) === "test");
  if (others.length < FEWEST_LEFT_OUT || wanted.size === 0 || wanted.has("")) return ALL_TESTS;

  const blobs = await readBlobs(
    store,
    [...others, ...wanted].flatMap((file) => now.files.get(file)?.blob ?? []),
  );
  const textOf = (file: string): string => blobs.get(now.files.get(file)?.blob ?? "")?.toString() ?? "";
  const scripts = protection.commands.flatMap(({ command, reach }) => [command, ...reach.scripts]).join("\n");
  const files = new Set([...wanted, ...others.filter((file) => [...wanted].some((one) => imports(textOf(file), one)))]);
  const isNeeded = (file: string): boolean =>
    files.has(file) || scripts.includes(posix.basename(file)) || [...files].some((one) => imports(textOf(one), file));
  // A runner that finds no test in a package fails, and may keep the next package's from starting.
  const packageOf = packageNamer(now);
  const covered = new Set([...files].map(packageOf));
  const spare = others
    .filter((file) => !isNeeded(file))
    .sort((one, other) => textOf(one).length - textOf(other).length)
    .filter((file) => covered.has(packageOf(file)) || !covered.add(packageOf(file)));
  if (spare.length < Math.max(FEWEST_LEFT_OUT, all.length / 4)) return ALL_TESTS;

  const folders = new Set([...files].map(posix.dirname));
  const mix = spare.map(async (path) => {
    const sharesNames = ecosystemOf(path)?.testsShareFolder && folders.has(posix.dirname(path));
    const content = sharesNames ? Buffer.from(await withOnlyTests(path, textOf(path), [])) : null;
    return { path, mode: now.files.get(path)?.mode ?? "", content };
  });
  return { mix: await Promise.all(mix), files };
}

/** The runs that show the tests of a focus to pass by themselves. Undefined if they need the other files. */
export async function controlOf(context: ProofContext, { mix, files }: Focus): Promise<Run[] | undefined> {
  const options = { name: "control", ...testsOnly(context), ...judgeByTests(context.runs, files) } as const;
  const runs = await runOnMix(context, testCommands(context), mix, options);
  return runs.every(({ result }) => result === "pass") ? runs : undefined;
}

/** `mix`, with the files of the focus taken away. */
export function within({ mix: leftOut }: Focus, mix: Mix): Mix {
  return [...new Map([...mix, ...leftOut].map((file) => [file.path, file])).values()];
}

/** Whether `text` seems to import the file at `path`, going by its name and its folder's. */
function imports(text: string, path: string): boolean {
  const { dir, name } = posix.parse(path);
  if (!text.includes(name)) return false;
  const leads = ["./", `${posix.basename(dir)}/`, `${posix.basename(dir)}.`, "import ", "from ", "from .", "mod "];
  return leads.some((lead) =>
    text
      .split(lead + name)
      .slice(1)
      .some((rest) => !/^[\w-]/.test(rest)),
  );
}
