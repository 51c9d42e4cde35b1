import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { execa } from "execa";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { rawText } from "../../scripts/raw-text.js";
import { type CommandOptions, type CommandResult, runCommand } from "../../src/checks/run-command";
import type { Confinement } from "../../src/process/confinement/confiner";
import { findConfiner } from "../../src/process/confinement/find-confiner";
import { landlockLauncher } from "../../src/process/confinement/landlock";
import { env as testEnv, workspace } from "../proof/workspace";
import { pretend, withoutConfinement, withoutNamespaces } from "./confiners";

const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;
const hasNamespaces = (await findConfiner(testEnv))?.network === "private";

/** A project, a home and a copy, all in the temporary folder, with names that a shell or `mount` could trip on. */
function machine({ namespaces = true, user = false } = {}) {
  const { home: top, root, shell } = workspace({ "uploads/a.txt": "real", "name.txt": "project" }, { setUp: ":" });
  const [home, copy] = [join(top, "it's, a: home 1"), join(top, "the $copy")];
  mkdirSync(join(home, ".cache/go-build"), { recursive: true });
  writeFileSync(join(home, "notes.txt"), "mine");
  mkdirSync(copy);
  writeFileSync(join(copy, "name.txt"), "copy");
  const PATH = namespaces ? testEnv.PATH : withoutNamespaces(top, testEnv.PATH);
  const env = { PATH, HOME: home, TMPDIR: top, REAL: root };
  const run = async (command: string, confine: Partial<Confinement> = {}, timeoutMs = 120_000, more = {}) => {
    const options = { cwd: copy, env, timeoutMs, folder: join(top, "logs") };
    const confined = { ...options, confine: { writable: [copy], network: "own" as const, ...confine }, ...more };
    return user ? runAsNobody(top, command, confined) : runCommand(command, confined);
  };
  const outside = () => shell(`find "$PWD" ${JSON.stringify(home)} -type f -exec cksum {} + | sort`);
  return { top, root, home, copy, env, run, outside };
}

async function runAsNobody(top: string, command: string, options: CommandOptions): Promise<CommandResult> {
  const [node, script] = [join(top, "node"), join(top, "run.mjs")];
  if (!existsSync(script)) {
    const contents = `import { runCommand } from "../../src/checks/run-command";
      console.log(JSON.stringify(await runCommand(...JSON.parse(process.argv[2]))));`;
    await build({
      stdin: { contents, resolveDir: import.meta.dirname },
      outfile: script,
      bundle: true,
      platform: "node",
      plugins: [rawText],
      mainFields: ["module", "main"],
      format: "esm",
      banner: { js: 'import{createRequire as from}from"node:module";const require=from(import.meta.url);' },
    });
    // Root's Node may lie in root's home.
    copyFileSync(process.execPath, node);
    const [launcher = ""] = landlockLauncher();
    copyFileSync(launcher, join(top, `${basename(launcher)}-linux-${process.arch}`));
    execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, top]);
  }
  const how = { uid: NOBODY, gid: NOBODY, cwd: top, env: options.env, extendEnv: false };
  return JSON.parse((await execa(node, [script, JSON.stringify([command, options])], how)).stdout);
}

async function listen(where: string | { host: string; port: number }) {
  const server = createServer((socket) => socket.on("error", () => {}).end()).listen(where);
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return server;
}

const WAYS = [
  { way: "namespaces", namespaces: true, user: false, runs: hasNamespaces },
  { way: "Landlock", namespaces: false, user: false, runs: process.platform === "linux" },
  { way: "namespaces, for an ordinary user", namespaces: true, user: true, runs: hasNamespaces && isRoot },
  {
    way: "Landlock, for an ordinary user",
    namespaces: false,
    user: true,
    runs: process.platform === "linux" && isRoot,
  },
];

describe.each(WAYS.filter(({ runs }) => runs))("with $way", (way) => {
  test("a command changes its copy, and nothing in the project, the home folder or another mount", async () => {
    const { run, copy, outside, top } = machine(way);
    const strays = ["/tmp", "/var/tmp", "/dev/shm", import.meta.dirname].map((folder) =>
      join(folder, `${basename(top)}-stray`),
    );
    const before = outside();
    const { result, output } = await run(`{ exec 2>/dev/null; set +e
      rm -rf "$REAL/uploads"; echo lost > "$REAL/name.txt"; echo lost > ~/notes.txt; mkdir ~/new; touch ~/new/file
      ln -s "$REAL" out; echo lost > out/name.txt; ln ~/notes.txt linked && echo lost > linked
      ${strays.map((path) => `touch '${path}'`).join("; ")}
      echo made > made.txt && mkdir folder && mv made.txt folder/ && mktemp >/dev/null && id -u > /dev/stdout; }`);
    expect({ result, output }).toEqual({ result: "pass", output: `${way.user ? NOBODY : process.getuid?.()}\n` });
    expect(readFileSync(join(copy, "folder/made.txt"), "utf8")).toBe("made\n");
    expect(outside()).toBe(before);
    expect(strays.filter((path) => existsSync(path))).toEqual([]);
    expect(readdirSync(top).filter((name) => name.startsWith("gs-"))).toEqual([]);
    expect(await run("touch ~/.cache/go-build/entry && exit 3")).toMatchObject({ result: "fail", exitCode: 3 });
  });

  test.runIf(way.namespaces || !way.user)(
    "a cover keeps a command out of the project, apart from what is kept, confined or not",
    async () => {
      const { run, root, copy, home } = machine(way);
      const [state, history] = [join(root, "state"), join(root, "uploads")];
      mkdirSync(state);
      const by = !way.namespaces ? "landlock" : way.user || !isRoot ? "user-namespaces" : "namespaces";
      const cover = { folder: root, copy, by, writable: [state, copy], readable: [history] };
      const command = `exec 2>/dev/null; set +e; cat "$REAL/name.txt"; rm "$REAL/name.txt" "$REAL/uploads/a.txt"
      echo copy > name.txt; echo new > "$REAL/state/new"; echo new > ~/notes.txt; cat "$REAL/uploads/a.txt"`;
      const seen = way.namespaces ? /^copy\s*real$/ : /^real$/;
      expect((await run(`{ ${command}; }`, {}, undefined, { cover })).output).toMatch(seen);
      expect(readdirSync(state)).toEqual([]);
      expect((await run(`{ ${command}; }`, {}, undefined, { cover, confine: undefined })).output).toMatch(seen);
      const files = [join(root, "name.txt"), join(history, "a.txt"), join(state, "new"), join(home, "notes.txt")];
      expect(files.map((path) => readFileSync(path, "utf8"))).toEqual(["project", "real", "new\n", "new\n"]);
    },
  );

  test.runIf(way.namespaces)("the copy stands in for the project, and writes to the home folder vanish", async () => {
    const { run, root, copy, outside } = machine(way);
    const before = outside();
    const command = 'cat "$REAL/name.txt" && echo new > "$REAL/new.txt" && echo kept > ~/notes.txt && cat ~/notes.txt';
    expect(await run(command, { shown: { copy, at: root } })).toMatchObject({ result: "pass", output: "copykept\n" });
    expect(readFileSync(join(copy, "new.txt"), "utf8")).toBe("new\n");
    expect(outside()).toBe(before);
  });

  test.runIf(way.namespaces)("on its own network a command reaches its own server, and none of ours", async () => {
    const { run, top, copy } = machine(way);
    const { port } = (await listen({ host: "127.0.0.1", port: 0 })).address() as AddressInfo;
    const socket = join(top, "database");
    await listen(socket);
    chmodSync(socket, 0o777);
    writeFileSync(
      join(copy, "reach.cjs"),
      `const net = require("net");
      const reach = (to) => new Promise((say) => net.connect(to, () => say("yes")).on("error", () => say("no")));
      Promise.all([reach({ host: "127.0.0.1", port: ${port} }), reach(${JSON.stringify(socket)})]).then((ours) => {
        const end = (own) => { console.log(...ours, own); process.exit(); };
        net.createServer().on("error", () => end("taken"))
          .listen(${port}, "127.0.0.1", () => reach({ host: "127.0.0.1", port: ${port} }).then(end));
      });`,
    );
    const command = `${way.user ? join(top, "node") : process.execPath} reach.cjs`;
    expect((await run(command)).output).toBe("no no yes\n");
    expect((await run(command, { network: "machine" })).output).toBe("yes yes taken\n");
  });
});

test("with Landlock a command reaches its own server and none of our ports, and can move files", async ({ skip }) => {
  const { run, env, copy } = machine({ namespaces: false });
  skip((await findConfiner(env))?.network !== "closed-ports");
  const { port } = (await listen({ host: "127.0.0.1", port: 0 })).address() as AddressInfo;
  writeFileSync(
    join(copy, "reach.cjs"),
    `const net = require("net"), fs = require("fs");
    fs.mkdirSync("folder"); fs.renameSync("name.txt", "folder/name.txt");
    const reach = (port) => new Promise((say) => net.connect(port, "127.0.0.1", () => say("yes")).on("error", ({ code }) => say(code)));
    const own = net.createServer().listen(0, "127.0.0.1", async () => {
      console.log(await reach(${port}), await reach(own.address().port));
      process.exit();
    });`,
  );
  expect((await run(`${process.execPath} reach.cjs`)).output).toBe("EACCES yes\n");
});

test.runIf(hasNamespaces)("the network comes up without `ip`, and a timeout ends even a detached process", async () => {
  const { run, top, env, copy } = machine();
  // The folder that holds `unshare` comes first when the confiner looks for its tools.
  const bin = join(top, "stock");
  mkdirSync(bin);
  writeFileSync(join(bin, "ip"), "#!/bin/sh\nexit 127\n", { mode: 0o755 });
  copyFileSync(execFileSync("sh", ["-c", "command -v unshare"], { encoding: "utf8" }).trim(), join(bin, "unshare"));
  env.PATH = `${bin}:${env.PATH}`;
  expect(await findConfiner(env)).toMatchObject({ network: "private" });

  const { result } = await run("setsid flock held sleep 600 & sleep 600", {}, 1500);
  expect(result).toBe("timeout");
  execFileSync("flock", ["--wait", "60", join(copy, "held"), "true"]);
});

test.runIf(hasNamespaces)("a confiner that fails is no red check", async () => {
  const { run, top, env } = machine();
  const bin = join(top, "fickle");
  mkdirSync(bin);
  const script = `#!/bin/sh\n[ ! -e "$0.broken" ] || { echo no space; exit 1; }\nPATH=\${PATH#*:} exec unshare "$@"\n`;
  writeFileSync(join(bin, "unshare"), script, { mode: 0o755 });
  env.PATH = `${bin}:${env.PATH}`;
  expect(await run("exit 1")).toMatchObject({ result: "fail" });
  writeFileSync(join(bin, "unshare.broken"), "");
  expect(await run("exit 1")).toMatchObject({ result: "unstartable", output: "no space\n" });
});

test("where nothing can confine a command, it does not run", async () => {
  const { run, top, env, copy } = machine();
  env.PATH = withoutConfinement(top);
  await expect(run("touch ran")).rejects.toThrow("This machine cannot confine a command.");
  expect(existsSync(join(copy, "ran"))).toBe(false);
});

test("on macOS, sandbox-exec gets a profile that denies all other writes (simulated)", async () => {
  const { run, top, env, copy, root } = machine();
  pretend("platform", "darwin");
  const install = (name: string, script: string) => {
    mkdirSync(join(top, name));
    writeFileSync(join(top, name, "sandbox-exec"), `#!/bin/sh\n${script}`, { mode: 0o755 });
    env.PATH = `${join(top, name)}:${testEnv.PATH}`;
  };
  const skipFlags = 'while [ "$1" != -- ]; do shift; done; shift';
  install("lax", `${skipFlags}; exec "$@"`);
  expect(await findConfiner(env)).toBeUndefined();

  // This one says that the command started, and lets it write nothing.
  install("strict", `printf '%s\\n' "$@"; ${skipFlags}; [ -z "$4" ] || : > "$4"`);
  const socket = join(top, ".s.PGSQL.5544");
  writeFileSync(socket, "");
  const netstat = `tcp4       0      0  127.0.0.1.5544         *.*                    LISTEN
tcp6       0      0  ::1.50123              ::1.5544               ESTABLISHED
8f3a stream      0      0 8f3b        0        0        0 ${socket}
8f3c stream      0      0 8f3d        0        0        0 ${copy}`;
  writeFileSync(join(top, "strict/netstat"), `#!/bin/sh\ncat <<'END'\n${netstat}\nEND`, { mode: 0o755 });
  vi.stubEnv("PATH", env.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { output } = await run("true");
  expect(output).toContain("(allow default)\n(deny file-write*)\n");
  expect(output).toContain('(allow file-write* (subpath (param "FOLDER_0")))');
  expect(output).toContain(`\nFOLDER_0=${copy}\n`);
  expect(output).toContain("(deny network-outbound)\n");
  expect(output).toMatch(/allow .*tcp "localhost:\*"[\s\S]*deny network-outbound \(remote tcp "localhost:5544"/);
  expect(output).not.toContain("50123");
  const closed = [...output.matchAll(/deny .*unix-socket \(path-literal \(param "(\w+)"/g)];
  expect(closed.map(([, name]) => output.includes(`${name}=${socket}\n`))).toEqual([true]);
  expect((await run("true", { network: "machine" })).output).not.toContain("network-outbound");

  const cover = { folder: root, copy, by: "sandbox-exec", writable: [], readable: [join(root, "uploads")] };
  expect((await run("true", {}, undefined, { cover, confine: undefined })).output).toContain(
    `(allow default)
(deny file-read-data file-write* (subpath (param "FOLDER_0")))
(allow file-read-data (subpath (param "FOLDER_1")))
-D\nFOLDER_0=${root}\n-D\nFOLDER_1=${root}/uploads\n--`,
  );
});
