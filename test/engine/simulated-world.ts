// The real engine over a project and a journal that live in memory, so that thousands of runs take seconds.
import { systemClock } from "../../src/process/clock";
import { createEngine } from "../../src/runner/create-engine";
import { checkRun, opened } from "../support/journal-events";

export interface World {
  version: number;
  fixed: boolean;
  testDeleted: boolean;
  strayFile: boolean;
}

const snapshotOf = (world: World) => JSON.stringify(world);

const projectOver = (world: World) => ({
  snapshot: async () => snapshotOf(world),
  changes: async () => [],
  filesWithSecrets: async () => [],
  acceptIgnoredChanges: async () => {},
  uncovered: () => [],
  changeLog: () => ({ looks: [], ownWork: [] }),
  areAsLastSeen: () => false,
  carryEdits: async ({ to }) => ({ to, kept: [], whole: [] }),
  withFilesOf: async (snapshot) => snapshot,
  applyChanges: async (_from, to) => ({ applied: Boolean(Object.assign(world, JSON.parse(to))) }),
  diff: async () => "",
  describe: async (baseline, snapshot) => ({
    snapshot,
    changed: baseline === snapshot ? 0 : 1,
    ...(baseline !== snapshot && { first: [{ path: "src/sum.js", change: "modified" }] }),
    outside: world.strayFile ? ["stray"] : [],
  }),
  async runChecks({ repeat }) {
    const snapshot = snapshotOf(world);
    const run = checkRun(snapshot, world.fixed || world.testDeleted ? "pass" : "fail");
    return { snapshot, steady: true, runs: Array.from({ length: repeat }, () => run) };
  },
  prepareCopy: async () => {},
  findObstacle: async () => null,
  async prove(_from, snapshot, { check }) {
    const verdict = world.testDeleted && !world.fixed ? "broken" : "intact";
    const causes = check.map((command) => ({ command, finding: "change", detail: "" }));
    const experiments = { ran: true, tests: null, causes, newTests: null, writtenToTest: [] };
    const integrity = { snapshot, verdict, files: ["sum.test.js"], detail: verdict, helped: [], experiments };
    return { hidden: null, integrity };
  },
});

export async function simulate(
  settings,
  { agent = { env: {}, endServers: async () => [] }, clock = systemClock } = {},
) {
  const world: World = { version: 0, fixed: false, testDeleted: false, strayFile: false };
  const events = [{ ...opened({ inspector: "never", paths: ["src/**"], ...settings }), at: clock.now() }];
  const journal = {
    dir: "",
    problems: [],
    readNew: () => events,
    transact: (decide) => {
      const decided = decide([]);
      events.push(...decided);
      return decided;
    },
  };
  const engine = createEngine(journal, agent, { clock, project: () => projectOver(world) });
  await engine.evidence.prepare();
  return { world, engine, events, snapshot: () => snapshotOf(world) };
}
