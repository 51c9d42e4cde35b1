import template from "../../../config/vscode/manifest.json";
import { keywords, license, version } from "../../../package.json";
import { toolContributions } from "./tool-manifest";

export const MANIFEST = {
  ...template,
  version,
  license,
  keywords,
  contributes: { ...template.contributes, languageModelTools: toolContributions() },
};
