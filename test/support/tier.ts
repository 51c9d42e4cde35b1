import { TestRunner } from "vitest";

/** Whether this is `npm run test:quick`. */
export const QUICK = process.env.TEST_QUICK === "1";

/**
 * Skips the running test in a quick run. The helpers that start Copilot or a pty, or set up a proof, call this, so a
 * test needs no label. One that finds its own way to Copilot fails there, since its sandbox names one that is missing.
 */
export function skipIfQuick() {
  if (QUICK) TestRunner.getCurrentTest()?.context.skip("Only `npm test` runs this.");
}
