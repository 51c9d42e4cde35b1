import { isDeepStrictEqual } from "node:util";
import type { TestCounts } from "../goal/evidence";
import type { SuggestedCheck } from "../goal/settings";
import type { Ecosystem } from "./ecosystem";
import { restoreBuildScript, sameText } from "./shared/build-script";
import { SLASH_COMMENT } from "./shared/comments";
import { all } from "./shared/counts";
import { linesLike } from "./shared/dependencies";
import { type Folder, suggest } from "./shared/folder";
import { childText, findElements, meaningOf, parseXml, type XmlElement } from "./shared/xml";

const MAVEN_RUNNERS = /surefire|failsafe|jacoco|checkstyle/;
const MAVEN_SWITCHES =
  /^(skip\w*|test|groups|excludedGroups|testSourceDirectory|activation|(maven\.test|surefire)\.[\w.]+|[\w.]+\.skip)$/;
const GRADLE_DEPENDENCIES = /^dependencies\s*\{[\s\S]*?^\}/m;

/** Java, Kotlin, Scala and Groovy, with Maven or Gradle. */
export const jvm: Ecosystem = {
  name: "JVM",

  extensions: ["java", "kt", "scala", "groovy"],
  commentLine: SLASH_COMMENT,
  testCases: [/.*[a-z0-9](Tests?|IT)\.(java|kt|scala|groovy)/],
  testFolders: [/testFixtures|(integration|android)Test/],
  productFolders: [/src\/main\/(java|kotlin|scala|groovy)/],
  runnerConfig: [
    /\.mvn\/(maven|jvm)\.config|junit-platform\.properties|testng\.xml|checkstyle(-suppressions)?\.xml/,
    /gradle\.properties/,
  ],
  manifests: [
    { name: /pom\.xml/, restore: restoreMaven },
    { name: /build\.gradle(\.kts)?/, restore: restoreGradle },
    { name: /settings\.gradle(\.kts)?/, restore: restoreBuildScript(/^[ \t]*include\b.*/gm) },
  ],
  dependencyFiles: [
    { name: /pom\.xml/, read: (text) => findElements(parseXml(text), isDependency).map(meaningOf) },
    { name: /build\.gradle(\.kts)?/, read: linesLike(/([iI]mplementation|api|Only)\b/) },
  ],

  reportFolders: ["target"],
  buildOutput: ["target"],
  caches: [".gradle"],

  countReaders: [countMaven],
  junitWriters: ["mvn", "mvnw", "gradle", "gradlew"],
  reusesReport: (output, path) =>
    path.includes("build/test-results/") && /^> Task \S*:\w*test UP-TO-DATE$/im.test(output),

  configInFolders: ["maven.config", "jvm.config"],
  signsOfTest: [/\bjunit\b|@Test/],
  launchers: [/mvnw?|gradlew?/],
  buildWrappers: [/(gradlew|mvnw)(\.(bat|cmd))?/],
  partialRuns: [/gradlew?/],

  discover,
};

async function discover({ has }: Folder): Promise<SuggestedCheck[]> {
  const tool = (wrapper: string, plain: string): string =>
    has(wrapper) ? `${process.platform === "win32" ? "" : "./"}${wrapper}` : plain;
  if (has("pom.xml")) return suggest("pom.xml", `${tool("mvnw", "mvn")} -B test`, []);
  const script = ["build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle"].find(has);
  return script === undefined ? [] : suggest(script, `${tool("gradlew", "gradle")} test`, []);
}

/** A version is often kept in a property, such as `junit.version`. The project's own `version` is no dependency. */
function isDependency({ name }: XmlElement): boolean {
  return /^(dependency|parent|plugin)$|.[.-]?[vV]ersion$/.test(name) && name !== "modelVersion";
}

/** A file that no longer parses is put back whole. */
function restoreMaven(original: string, current: string): string | null {
  const [before, now] = [parseXml(original), parseXml(current)];
  if (now === undefined) return original;
  const restored = withOldRunners(before, now);
  const same = isDeepStrictEqual(runnersIn(parseXml(restored)), runnersIn(now));
  return same ? null : current.replace(now.source, () => restored);
}

function withOldRunners(had: XmlElement | undefined, has: XmlElement): string {
  const kept = has.children.filter((child) => !configuresRunner(child));
  const counterpart = (child: XmlElement, among: readonly XmlElement[] = []): XmlElement | undefined =>
    among.find((other) => identityOf(other) === identityOf(child));
  const old = (had?.children ?? []).filter(
    (child) => configuresRunner(child) || (runnersIn(child).length > 0 && !counterpart(child, kept)),
  );
  if (old.length + has.children.length === 0) return has.source;
  const children = kept.map((child) => withOldRunners(counterpart(child, had?.children), child));
  const start = has.startTag.replace(/\/>$/, ">");
  return [start, ...children, ...old.map(({ source }) => source), `</${has.name}>`].join("\n");
}

/** What configures a runner inside `parent`, each with the way to it, in an order that does not depend on the file's. */
function runnersIn(parent: XmlElement | undefined): string[] {
  const found = (parent?.children ?? []).flatMap((child) =>
    configuresRunner(child)
      ? [JSON.stringify(meaningOf(child))]
      : runnersIn(child).map((inner) => `${identityOf(child)} ${inner}`),
  );
  return found.sort();
}

function configuresRunner(element: XmlElement): boolean {
  return element.name === "plugin" && MAVEN_RUNNERS.test(childText(element, "artifactId"))
    ? true
    : MAVEN_SWITCHES.test(element.name);
}

function identityOf(element: XmlElement): string {
  return [element.name, childText(element, "id"), childText(element, "artifactId")].join(":");
}

/** A Gradle script is a program, so all of it but the dependencies is protected. */
function restoreGradle(original: string, current: string): string | null {
  const [had = "", has] = [original, current].map((text) => text.replace(GRADLE_DEPENDENCIES, ""));
  if (sameText(had, has) || original === "") return null;
  return `${had}\n${GRADLE_DEPENDENCIES.exec(current)?.[0] ?? ""}\n`;
}

function countMaven(output: string): TestCounts[] {
  const lines = all(output, /^(?:\[\w+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)$/gm);
  return lines.map((line) => {
    const [run = 0, failures = 0, errors = 0, skipped = 0] = line.slice(1).map(Number);
    return { passed: Math.max(0, run - failures - errors - skipped), failed: failures + errors, skipped };
  });
}
