import type { Confiner } from "./confiner";

// In a profile, the last rule that matches decides.
const FILE_RULES = [
  "(version 1)",
  "(allow default)",
  "(deny file-write*)",
  '(allow file-write* (regex #"^/dev/(null|zero|tty|ptmx|dtracehelper|stdout|stderr|ttys[0-9]+|fd/[0-9]+)$"))',
];
/** macOS has no private networks, and a test's own server needs the loopback. */
const NETWORK_RULES = [
  '(deny network-outbound (remote ip "*:*"))',
  '(allow network-outbound (remote ip "localhost:*"))',
];

/** macOS's `sandbox-exec`. Paths go in as parameters, so that none can change the profile. */
export function seatbelt(program: string): Confiner {
  return {
    name: "sandbox-exec",
    network: "loopback",
    prefix({ writable, caches, network }): string[] {
      const folders = [...writable, ...caches];
      const rules = [
        ...FILE_RULES,
        ...folders.map((_, index) => `(allow file-write* (subpath (param "FOLDER_${index}")))`),
        ...(network === "own" ? NETWORK_RULES : []),
      ];
      return [
        program,
        "-p",
        rules.join("\n"),
        ...folders.flatMap((path, index) => ["-D", `FOLDER_${index}=${path}`]),
        "--",
      ];
    },
  };
}
