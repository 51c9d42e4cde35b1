import module from "node:module";

/** Node 22 and later keep the code that they compile from here on, for the next start. */
export function enableCompileCache(): void {
  (module as { enableCompileCache?(): void }).enableCompileCache?.();
}
