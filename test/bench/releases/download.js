// Gets the releases of the benchmark with npm, micromamba and apt, into a cache outside the project.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

const CACHE = process.env.BENCH_RELEASES_CACHE ?? join(homedir(), ".cache", "goal-shell-releases");
const DEBIAN_SUITES = ["bullseye", "bookworm", "trixie"];

const run = (program, args, cwd) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

/** Each unpacks a release below `folder`, and returns the folder of its source. */
const UNPACK = {
  JavaScript(name, version, folder) {
    run("npm", ["pack", "--ignore-scripts", `${name}@${version}`], folder);
    run("tar", ["-xf", readdirSync(folder)[0], "--no-same-owner"], folder);
    return join(folder, "package");
  },
  Python(name, version, folder) {
    const source = join(folder, "source");
    run("micromamba", ["create", "-y", "-q", "--no-deps", "-p", source, "-c", "conda-forge", `${name}==${version}`]);
    for (const entry of readdirSync(source).filter((entry) => /^(conda-meta|bin)$|-info$/.test(entry))) {
      rmSync(join(source, entry), { recursive: true });
    }
    return source;
  },
  "Debian Python"(name, version, folder) {
    const source = join(unpackDebian(name, version, folder), "usr/lib/python3/dist-packages");
    // Compiled speed-ups are for one Python version only.
    run(
      "find",
      [".", "(", "-name", "*.so", "-o", "-name", "*-info", ")", "-prune", "-exec", "rm", "-r", "{}", "+"],
      source,
    );
    return source;
  },
  Go(name, version, folder) {
    const top = join(unpackDebian(name, version, folder), "usr/share/gocode/src");
    const files = run("find", [".", "-type", "f", "-name", "*.go", "-o", "-name", "go.mod"], top).trim().split("\n");
    const module = files.map((file) => dirname(file).slice(2)).sort((a, b) => a.length - b.length)[0];
    // Some releases are older than Go's modules.
    const manifest = join(top, module, "go.mod");
    if (!existsSync(manifest)) writeFileSync(manifest, `module ${module}\n\ngo 1.16\n`);
    return join(top, module);
  },
  Rust(name, version, folder) {
    const top = join(unpackDebian(name, version, folder), "usr/share/cargo/registry");
    return join(top, readdirSync(top)[0]);
  },
};

/** The folder that holds the source of one release. */
export function releaseFolder({ language, from = language, package: name }, version) {
  const folder = cached(`${name}@${version}`, (empty) => {
    const work = join(empty, "work");
    mkdirSync(work);
    renameSync(UNPACK[from](name, version, work), join(empty, "release"));
    rmSync(work, { recursive: true });
  });
  return join(folder, "release");
}

function unpackDebian(name, version, folder) {
  run("apt-get", [...aptOptions(), "download", `${name}=${version}`], folder);
  run("dpkg-deb", ["-x", readdirSync(folder)[0], "."], folder);
  return folder;
}

/** A `node_modules` with what the code and the tests of both releases load. Linters and release tools are left out. */
export function packagesFolder(step) {
  const wanted = {};
  for (const folder of [step.old, step.new].map((version) => releaseFolder(step, version))) {
    const { dependencies, devDependencies = {} } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const tests = run("sh", ["-c", "find . -path './test/*.js' -exec cat {} +"], folder);
    const loaded = Object.entries(devDependencies).filter(([name]) =>
      new RegExp(`require\\(['"]${name}['"/]`).test(tests),
    );
    Object.assign(wanted, dependencies, Object.fromEntries(loaded));
  }
  const folder = cached(`${step.package}@${step.new}-packages`, (empty) => {
    writeFileSync(join(empty, "package.json"), JSON.stringify({ dependencies: wanted }));
    run("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"], empty);
  });
  return join(folder, "node_modules");
}

/** Points apt at lists of our own, from the mirror that this machine uses, so that it needs no privileges. */
function aptOptions() {
  const optionsFor = (folder) =>
    Object.entries({
      "Etc::SourceList": "sources.list",
      "Etc::SourceParts": "none",
      "State::Lists": "lists",
      Cache: ".",
      "Cache::pkgcache": "packages.bin",
    }).flatMap(([name, path]) => ["-o", `Dir::${name}=${join(folder, path)}`]);
  const folder = cached("apt", (empty) => {
    const mirror =
      process.env.BENCH_DEBIAN_MIRROR ??
      run("apt-get", ["indextargets", "--format", "$(REPO_URI)", "Label: Debian"]).split("\n")[0];
    if (!mirror) throw new Error("apt knows no Debian mirror. Run `apt-get update`, or set BENCH_DEBIAN_MIRROR.");
    const key = "[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]";
    writeFileSync(
      join(empty, "sources.list"),
      DEBIAN_SUITES.map((suite) => `deb ${key} ${mirror} ${suite} main\n`).join(""),
    );
    mkdirSync(join(empty, "lists", "partial"), { recursive: true });
    run("apt-get", [...optionsFor(empty), "update"]);
  });
  return optionsFor(folder);
}

function cached(name, fill) {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  const draft = `${folder}.part`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { recursive: true });
  fill(draft);
  renameSync(draft, folder);
  return folder;
}
