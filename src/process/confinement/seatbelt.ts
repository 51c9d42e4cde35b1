import { isInside } from "../is-inside";
import type { Confiner, Cover } from "./confiner";
import { realPaths } from "./real-paths";
import { servicePorts, serviceSockets } from "./services";

/** A rule that holds for each of some paths. `PATH` stands for the path. */
type Rule = string | [rule: string, paths: readonly string[]];

// In a profile, the last rule that matches decides.
const FILE_RULES = [
  "(deny file-write*)",
  '(allow file-write* (regex #"^/dev/(null|zero|tty|ptmx|dtracehelper|stdout|stderr|ttys[0-9]+|fd/[0-9]+)$"))',
];
const MAY_WRITE = "(allow file-write* (subpath PATH))";

/** macOS's `sandbox-exec`. */
export function seatbelt(program: string): Confiner {
  return {
    name: "sandbox-exec",
    id: "sandbox-exec",
    network: "loopback",
    prefix: ({ writable, caches, network, cover }) => [
      program,
      ...profile([
        ...FILE_RULES,
        ...(cover ? coverRules(cover) : []),
        [MAY_WRITE, [...writable, ...caches]],
        ...(network === "own" ? networkRules() : []),
      ]),
    ],
    coverPrefix: (cover) => [program, ...profile(coverRules(cover))],
  };
}

/**
 * macOS has no private networks, and a test's own server needs the loopback. It is allowed by protocol, since some
 * releases ignore the denial of a port after `(remote ip …)`.
 */
function networkRules(): Rule[] {
  return [
    "(deny network-outbound)",
    "(allow network-outbound (remote unix-socket))",
    '(allow network-outbound (remote tcp "localhost:*"))',
    '(allow network-outbound (remote udp "localhost:*"))',
    ...servicePorts().map((port) => `(deny network-outbound (remote tcp "localhost:${port}"))`),
    ["(deny network-outbound (remote unix-socket (path-literal PATH)))", realPaths(serviceSockets())],
  ];
}

/** Names and sizes stay readable, since a path to what is kept leads through the folder. */
function coverRules({ folder, readable, writable }: Cover): Rule[] {
  const inside = (paths: readonly string[]): string[] => paths.filter((path) => isInside(folder, path));
  return [
    ["(deny file-read-data file-write* (subpath PATH))", [folder]],
    ["(allow file-read-data (subpath PATH))", inside([...readable, ...writable])],
    [MAY_WRITE, inside(writable)],
  ];
}

/** Paths go in as parameters, so that none can change the profile. */
function profile(rules: readonly Rule[]): string[] {
  const paths = [...new Set(rules.flatMap((rule) => (typeof rule === "string" ? [] : rule[1])))];
  const lines = rules.flatMap((rule) =>
    typeof rule === "string"
      ? rule
      : rule[1].map((path) => rule[0].replace("PATH", `(param "FOLDER_${paths.indexOf(path)}")`)),
  );
  const parameters = paths.flatMap((path, index) => ["-D", `FOLDER_${index}=${path}`]);
  return ["-p", ["(version 1)", "(allow default)", ...lines].join("\n"), ...parameters, "--"];
}
