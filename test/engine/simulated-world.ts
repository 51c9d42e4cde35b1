// The real engine over a project and a journal that live in memory, so that thousands of runs take seconds.
import { vi } from "vitest";
import { Engine } from "../../src/engine/engine";
import { checkRun, opened } from "../support/journal-events";

export interface World {
  version: number;
  fixed: boolean;
  testDeleted: boolean;
  strayFile: boolean;
}

const snapshotOf = (world: World) => JSON.stringify(world);

vi.mock("../../src/proof/project-files", () => ({
  ProjectFiles: class {
    world: World;
    constructor({ env }) {
      this.world = env.world;
    }
    snapshot = async () => snapshotOf(this.world);
    changes = async () => [];
    describe = async (baseline, snapshot) => ({
      snapshot,
      changed: baseline === snapshot ? 0 : 1,
      outside: this.world.strayFile ? ["stray"] : [],
    });
    runChecks = async ({ repeat }) => {
      const snapshot = snapshotOf(this.world);
      const run = checkRun(snapshot, this.world.fixed || this.world.testDeleted ? "pass" : "fail");
      return { snapshot, steady: true, runs: Array.from({ length: repeat }, () => run) };
    };
    integrity = async ({ current }) => {
      const verdict = this.world.testDeleted && !this.world.fixed ? "broken" : "intact";
      return { snapshot: current, verdict, files: ["sum.test.js"], detail: verdict, helped: [] };
    };
  },
}));

export async function simulate(settings) {
  const world: World = { version: 0, fixed: false, testDeleted: false, strayFile: false };
  const events = [{ ...opened({ inspector: "never", paths: ["src/**"], ...settings }), at: Date.now() }];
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
  const engine = new Engine(journal, { env: { world }, copilotArgs: [], children: undefined });
  await engine.prepare();
  return { world, engine, events, snapshot: () => snapshotOf(world) };
}
