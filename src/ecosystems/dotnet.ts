import type { SuggestedCheck } from "../goal/settings";
import type { Ecosystem } from "./ecosystem";
import { restoreBuildScript } from "./shared/build-script";
import { SLASH_COMMENT } from "./shared/comments";
import { type Folder, suggest } from "./shared/folder";
import { findElements, meaningOf, parseXml, type XmlElement } from "./shared/xml";

export const dotnet: Ecosystem = {
  name: ".NET",

  extensions: ["cs", "fs"],
  commentLine: SLASH_COMMENT,
  testCases: [/.*[a-z0-9](Tests?|IT)\.cs/],
  runnerConfig: [/.*\.runsettings|Directory\.Build\.(props|targets)/],
  manifests: [{ name: /.*\.(cs|fs|vb)proj/, restore: restoreBuildScript(listsIn) }],
  dependencyFiles: [
    {
      name: /.*\.(cs|fs|vb)proj|Directory\.Packages\.props/,
      read: (text) =>
        findElements(parseXml(text), ({ name }) => /^Package(Reference|Version)$/.test(name)).map(meaningOf),
    },
  ],

  junitWriters: ["dotnet"],

  launchers: [/dotnet/],

  discover,
};

function listsIn(text: string): string[] {
  const isEntry = ({ name, attributes }: XmlElement): boolean =>
    /.Reference$/.test(name) || (name === "Compile" && Object.keys(attributes).join() === "Include");
  const isList = (element: XmlElement): boolean =>
    isEntry(element) || (element.startTag === "<ItemGroup>" && element.children.every(isEntry));
  return findElements(parseXml(text), isList).map(({ source }) => source);
}

async function discover({ names }: Folder): Promise<SuggestedCheck[]> {
  const files = names.filter((name) => /\.(slnx?|(cs|fs|vb)proj)$/.test(name));
  const file = files.find((name) => name.includes(".sln")) ?? files[0];
  // `dotnet` refuses to choose among several. A name that would need quoting is left for the person to type.
  const choice = files.length > 1 && /^[\w.-]+$/.test(file ?? "") ? ` ${file}` : "";
  return file === undefined ? [] : suggest(file, `dotnet test${choice}`, []);
}
