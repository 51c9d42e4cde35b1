import { expect, test } from "vitest";
import { dependencyFileAt, restoreManifest } from "../../src/ecosystems/manifests";

const SUREFIRE = "<plugin><artifactId>maven-surefire-plugin</artifactId><version>3</version></plugin>";
const POM = `<?xml version="1.0"?>
<project><modelVersion>4.0.0</modelVersion><version>1.0</version>
  <properties><junit.version>5.1</junit.version></properties>
  <build><plugins>${SUREFIRE}</plugins></build>
  <profiles><profile><id>quick</id><properties><skipTests>true</skipTests></properties></profile></profiles>
</project>`;
const restore = (text) => restoreManifest("app/pom.xml", POM, text, new Set());

test.each([
  ["a comment that quotes a switch", "<build>", "<!-- <skipTests>true</skipTests> --><build>"],
  ["another plugin", SUREFIRE, `<plugin><artifactId>shade</artifactId></plugin>\r\n${SUREFIRE}`],
  ["a new version", "1.0</version>", "1.1</version>"],
])("%s leaves a pom's runners as they were", (_, from, to) => {
  expect(restore(POM.replace(from, to))).toBeNull();
});

test.each([
  ["a switch with an attribute", "<properties>", '<properties><skipTests combine.self="x">true</skipTests>'],
  ["a switch in CDATA", "<properties>", "<properties><maven.test.skip><![CDATA[true]]></maven.test.skip>"],
  ["a profile that now applies", "</id>", "</id><activation><activeByDefault>true</activeByDefault></activation>"],
  ["the runner taken out", `<build><plugins>${SUREFIRE}</plugins></build>`, ""],
])("%s is undone, and the rest of the change is kept", (_, from, to) => {
  const restored = restore(POM.replace(from, to).replace("5.1", "5.2"));
  expect(restored).toContain("5.2");
  expect(restore(restored)).toBeNull();
});

test("a pom's own version is no dependency", () => {
  const { read } = dependencyFileAt("pom.xml");
  expect(read(POM.replace("1.0</version>", "1.1</version>"))).toEqual(read(POM));
  expect(read(POM.replace("5.1", "5.2"))).not.toEqual(read(POM));
});
