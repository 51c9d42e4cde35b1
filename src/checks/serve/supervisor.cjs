// node supervisor.cjs CHECK: starts the app, runs CHECK once the app answers, and ends the app.
// It is a program of its own so that all three can share one confinement, and so one private network.
const { spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const { openSync, readFileSync, writeFileSync } = require("node:fs");
const { connect } = require("node:net");
const { join } = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

const settings = JSON.parse(readFileSync(join(__dirname, "app.json"), "utf8"));
const { command, url, host, port, startMs, optional, variables } = settings;
const env = { ...process.env, ...variables };
const windows = process.platform === "win32";
const POLL_MS = 50;
const GRACE_SECONDS = 10;
/** A proxy in front of the app gives these while the app is still starting. */
const NOT_UP = [502, 503, 504];
/** The app has a process group of its own. The first line ends it if descriptor 3 closes, as when we are killed. */
const GUARDED = `(trap "" TERM; read _ <&3; kill -TERM 0; sleep ${GRACE_SECONDS}; kill -KILL 0) >/dev/null 2>&1 &
exec /bin/sh -c "$1" 3>&-`;

main().then((code) => process.exit(code));

async function main() {
  if (await isListening()) return report({ fault: "port-held" });
  const log = openSync(join(__dirname, "app.log"), windows ? "w" : "a");
  const app = windows
    ? spawn(command, { env, shell: true, stdio: ["ignore", log, log] })
    : spawn("/bin/sh", ["-c", GUARDED, "app", command], { env, detached: true, stdio: ["ignore", log, log, "pipe"] });
  const hasExited = () => app.exitCode !== null || app.signalCode !== null;
  try {
    const deadline = AbortSignal.timeout(startMs);
    while (!(await answers(deadline))) {
      // A command that exits with 0 may have left the app starting in the background.
      const crashed = hasExited() && app.exitCode !== 0;
      if (optional && (crashed || deadline.aborted)) break;
      if (crashed) return report({ fault: "exited", exitCode: app.exitCode });
      if (deadline.aborted) return report({ fault: "silent" });
      await sleep(POLL_MS);
    }
    const [code] = await once(spawn(process.argv[2], { env, shell: true, stdio: "inherit" }), "exit");
    return code ?? 1;
  } finally {
    end(app.pid, "SIGTERM");
    const deadline = AbortSignal.timeout(GRACE_SECONDS * 1000);
    while (!deadline.aborted && (!hasExited() || (await isListening()))) await sleep(POLL_MS);
    end(app.pid, "SIGKILL");
  }
}

function report(fault) {
  writeFileSync(join(__dirname, "fault.json"), JSON.stringify(fault));
  return 1;
}

function isListening() {
  return new Promise((resolve) => {
    const socket = connect({ host, port, timeout: 2000 });
    const answer = (listening) => () => {
      socket.destroy();
      resolve(listening);
    };
    socket.on("connect", answer(true)).on("error", answer(false)).on("timeout", answer(false));
  });
}

function answers(signal) {
  const { get } = url.toLowerCase().startsWith("https") ? require("node:https") : require("node:http");
  return new Promise((resolve) => {
    // Only the status is read, and an app under development signs its own certificate.
    get(url, { signal, agent: false, rejectUnauthorized: false }, (response) => {
      response.destroy();
      resolve(!NOT_UP.includes(response.statusCode));
    }).on("error", () => resolve(false));
  });
}

function end(pid, signal) {
  try {
    if (windows) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, signal);
  } catch {
    // It has ended already.
  }
}
