import type { Manifest } from "../ecosystem";
import { sameText } from "../shared/build-script";
import { restoreToml } from "../shared/toml";

const PYTHON_RUNNERS =
  /^(aliases|flake8|pycodestyle|mypy.*|(coverage|tox):.*|testenv.*|(tool[.:])?(pytest|coverage|ruff|mypy|pyright|basedpyright|pylint|black|isort|tox|poe|taskipy|pdm\.scripts|hatch\.envs)(\..*)?)$/;

export const MANIFESTS: readonly Manifest[] = [
  { name: /pyproject\.toml/, restore: (original, current) => restoreToml(original, current, PYTHON_RUNNERS) },
  { name: /setup\.cfg/, restore: restoreSetupCfg },
];

function restoreSetupCfg(original: string, current: string): string | null {
  const [had, has] = [original, current].map((text) => iniSections(text, true));
  return sameText(had, has) ? null : `${iniSections(current, false)}\n${had}`;
}

/** Returns the sections of an INI file that configure a runner, or else all the others. */
function iniSections(file: string, ofRunners: boolean): string {
  const nameOf = (section: string): string => /^\s*\[([^\]]*)\]/.exec(section)?.[1]?.trim() ?? "";
  const sections = file.split(/^(?=[ \t]*\[[^,=\n]*\][ \t]*(?:#.*)?\r?$)/m);
  return sections.filter((section) => PYTHON_RUNNERS.test(nameOf(section)) === ofRunners).join("\n");
}
