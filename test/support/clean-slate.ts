// Test files share a process, so what one of them faked or kept in a module must not reach the next.
import { afterAll, vi } from "vitest";

afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  // Packages stay loaded, and they are most of the cost.
  vi.resetModules();
});
