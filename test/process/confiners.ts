import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { onTestFinished } from "vitest";

/** A PATH on which `unshare` fails, as it does where user namespaces are forbidden. */
export function withoutNamespaces(folder: string, path = process.env.PATH) {
  const bin = join(folder, "no-namespaces");
  mkdirSync(bin, { recursive: true });
  const refusal = "#!/bin/sh\necho 'unshare: unshare failed: Operation not permitted' >&2; exit 1\n";
  writeFileSync(join(bin, "unshare"), refusal, { mode: 0o755 });
  return [bin, path].join(delimiter);
}

/** The same on a kernel whose Landlock has no rules for TCP. */
export function withoutPortRules(folder: string, path = process.env.PATH) {
  const PATH = withoutNamespaces(folder, path);
  writeFileSync(join(folder, "no-namespaces/perl"), "#!/bin/sh\nexit 7\n", { mode: 0o755 });
  return PATH;
}

/** Until the test ends, this process takes itself for one on another system. */
export function pretend(property: "platform" | "arch", value: string) {
  const real = Object.getOwnPropertyDescriptor(process, property) as PropertyDescriptor;
  Object.defineProperty(process, property, { ...real, value });
  onTestFinished(() => void Object.defineProperty(process, property, real));
}

/** A PATH on which nothing can confine a command: there is no Landlock launcher for this processor either. */
export function withoutConfinement(folder: string, path = process.env.PATH) {
  pretend("arch", "riscv64");
  return withoutNamespaces(folder, path);
}
