// Test files share a process, so what one of them faked must not reach the next.
import { afterAll, vi } from "vitest";
import { forgetSecrets } from "../../src/goal/known-secrets";

afterAll(() => {
  forgetSecrets();
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});
