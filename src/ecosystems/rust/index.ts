import type { SuggestedCheck } from "../../goal/settings";
import type { Ecosystem } from "../ecosystem";
import { askParser, lineIn } from "../shared/ask-parser";
import { tomlDependencies } from "../shared/dependencies";
import { type Folder, suggest } from "../shared/folder";
import { readTree } from "../shared/parse";
import { parseToml, restoreToml } from "../shared/toml";
import { copying } from "./copying";
import { inlineTests } from "./inline-tests";
import { countCargo, readCargo, readNextest } from "./results";
import { adjustRun } from "./run";
import { syntax } from "./syntax";
import { declaredTests, inFileTests } from "./test-items";

interface Cargo {
  lints?: { clippy?: object };
  workspace?: Cargo;
}

const CLIPPY_FILES = ["clippy.toml", ".clippy.toml"];
const CARGO_RUNNERS =
  /^((workspace\.)?lints|test|profile\.test.*|(package|workspace|lib|bin|example|bench|profile\..+)\.(test|doctest|harness|autotests|default-members|debug-assertions|overflow-checks))$/;

export const rust: Ecosystem = {
  name: "Rust",

  extensions: ["rs"],
  syntax,
  testCases: [/.*_(test|tests|spec|unittest)\.rs/],
  expectations: [/tests?\.rs/],
  runnerConfig: [/\.cargo\/config(\.toml)?|\.config\/nextest\.toml|\.?(clippy|rustfmt)\.toml/],
  manifests: [{ name: /Cargo\.toml/, restore: (original, current) => restoreToml(original, current, CARGO_RUNNERS) }],
  dependencyFiles: [{ name: /Cargo\.toml/, read: tomlDependencies }],

  ...copying,
  reportFolders: ["target"],
  buildOutput: ["target"],
  ignored: ({ has, usesGit }) => (has("Cargo.toml") || !usesGit ? ["/target/"] : []),
  // Cargo unpacks a crate there when it first builds it.
  buildCaches: ({ env, home }) => ["registry", "git"].map((name) => `${env.CARGO_HOME || `${home}/.cargo`}/${name}`),

  linters: ["rustfmt"],
  linterSwitches: { RUSTFMT: "true" },
  otherLinters: ["clippy", "fmt"],

  adjustRun,
  resultReaders: [readCargo, readNextest],
  countReaders: [countCargo],
  failureHeadings: [/^failures:$|^ +FAIL \[/],
  chatter: [/\.\.\. ok$|^ +(Compiling|Finished|Downloaded|Locking|PASS) |^ *note: run with `RUST_BACKTRACE/],

  configInFolders: ["config", "config.toml", "nextest.toml"],
  launchers: [/cargo/],
  signsOfTest: [/#\[(cfg\()?test/],
  asksIfTested: [/\bcfg!\((not\()?test\b/],
  suppressions: [/(?<=#!?\[)allow(?=\()/],
  tampering: [{ pattern: /macro_rules! *assert(_eq|_ne)? *\{/, does: "redefines assertions" }],
  findSyntaxError,
  ownersOfTests: (path) => [".rs", "/mod.rs"].map((ending) => path.replace(/(\/tests?)+(\/mod)?\.rs$/, ending)),
  declaredTests,
  inFileTests,
  inlineTests,
  documentedResults: /^\s*\/\/[/!] .*assert.*/gm,

  discover,
};

async function discover(folder: Folder): Promise<SuggestedCheck[]> {
  if (!folder.has("Cargo.toml")) return [];
  const manifest: Cargo = parseToml(await folder.read("Cargo.toml")) ?? {};
  const all = manifest.workspace ? " --workspace" : "";
  const clippy = manifest.lints?.clippy ?? manifest.workspace?.lints?.clippy ?? CLIPPY_FILES.some(folder.has);
  return suggest("Cargo.toml", `cargo test${all}`, clippy ? [`cargo clippy${all}`] : []);
}

/** The grammar alone is not sure enough, and rustfmt alone cannot know the file's edition. */
async function findSyntaxError(_: string, text: string, env: NodeJS.ProcessEnv): Promise<number | null> {
  if (!(await readTree("rust", text, (root) => root.hasError))) return null;
  return lineIn(await askParser(["rustfmt", "--edition", "2021"], text, env), /--> <stdin>:(\d+)/);
}
