import { join } from "node:path";
import { parse } from "jsonc-parser";
import type { SuggestedCheck } from "../../goal/settings";
import { parseToml } from "../../workspace/toml";
import { type Folder, suggest } from "./folder";
import { python } from "./python";

interface Cargo {
  lints?: { clippy?: object };
  workspace?: Cargo;
}

const CLIPPY_FILES = ["clippy.toml", ".clippy.toml"];

/** Each finds the usual commands of one language, if the folder is a project in it. */
export const LANGUAGES = [rust, go, python, jvm, dotnet, ruby, php];

async function rust(folder: Folder): Promise<SuggestedCheck[]> {
  if (!folder.has("Cargo.toml")) return [];
  const manifest: Cargo = parseToml(await folder.read("Cargo.toml")) ?? {};
  const all = manifest.workspace ? " --workspace" : "";
  const clippy = manifest.lints?.clippy ?? manifest.workspace?.lints?.clippy ?? CLIPPY_FILES.some(folder.has);
  return suggest("Cargo.toml", `cargo test${all}`, clippy ? [`cargo clippy${all}`] : []);
}

async function go(folder: Folder): Promise<SuggestedCheck[]> {
  return folder.has("go.mod") ? suggest("go.mod", "go test ./...", ["go vet ./..."]) : [];
}

async function jvm({ has }: Folder): Promise<SuggestedCheck[]> {
  const tool = (wrapper: string, plain: string): string =>
    has(wrapper) ? `${process.platform === "win32" ? "" : "./"}${wrapper}` : plain;
  if (has("pom.xml")) return suggest("pom.xml", `${tool("mvnw", "mvn")} -B test`, []);
  const script = ["build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle"].find(has);
  return script === undefined ? [] : suggest(script, `${tool("gradlew", "gradle")} test`, []);
}

async function dotnet({ names }: Folder): Promise<SuggestedCheck[]> {
  const files = names.filter((name) => /\.(slnx?|(cs|fs|vb)proj)$/.test(name));
  const file = files.find((name) => name.includes(".sln")) ?? files[0];
  // `dotnet` refuses to choose among several. A name that would need quoting is left for the person to type.
  const choice = files.length > 1 && /^[\w.-]+$/.test(file ?? "") ? ` ${file}` : "";
  return file === undefined ? [] : suggest(file, `dotnet test${choice}`, []);
}

async function ruby({ has, read }: Folder): Promise<SuggestedCheck[]> {
  const source = ["Gemfile", ".rspec", "Rakefile"].find(has);
  if (source === undefined) return [];
  const run = has("Gemfile") ? "bundle exec " : "";
  const guards = has(".rubocop.yml") ? [`${run}rubocop`] : [];
  if (has(".rspec") || /\brspec\b/.test(await read("Gemfile"))) return suggest(source, `${run}rspec`, guards);
  if ((await read("bin/rails")) !== "") return suggest(source, "bin/rails test", guards);
  const task = /TestTask|task[ (]+:?["']?test\b/.test(await read("Rakefile"));
  return suggest(source, task ? `${run}rake test` : undefined, guards);
}

async function php({ names, has, read }: Folder): Promise<SuggestedCheck[]> {
  const source = has("composer.json") ? "composer.json" : names.find((name) => name.startsWith("phpunit."));
  if (source === undefined) return [];
  const text = await read(source);
  if (parse(text)?.scripts?.test) return suggest(source, "composer test", []);
  const usesPhpUnit = text.includes("phpunit") || names.some((name) => name.startsWith("phpunit."));
  const runner = text.includes("pestphp/pest") ? "pest" : usesPhpUnit ? "phpunit" : undefined;
  return suggest(source, runner && join("vendor", "bin", runner), []);
}
