import { type Bindings, resolveBindings } from "../config/keys";
import { type Config, loadConfig } from "../config/load";
import { type Layout, loadLayout } from "../config/preferences";
import type { Theme } from "../config/theme";
import { loadTheme } from "../config/theme-files";
import { briefingOf, rootOf, termsOf } from "../engine/open-goal";
import { DEFAULT_SETTINGS } from "../goal/settings";
import { makePrivateDir } from "../store/files";
import { goalsDir, stateHome } from "../store/home";
import type { ShellOptions } from "./options";

export interface Setup {
  root: string;
  config: Config;
  bindings: Bindings;
  layout: Layout;
  themeFor(background: string | null): Theme;
}

/** Reads everything that the person can get wrong, so that errors are printed before the terminal is taken over. */
export async function loadSetup({ cwd, env, theme, goal }: ShellOptions): Promise<Setup> {
  const root = rootOf(cwd);
  const [config, layout] = await Promise.all([loadConfig({ cwd: root, env }), loadLayout(env)]);
  const bindings = resolveBindings(config.keys);
  const themeFor = (background: string | null): Theme => loadTheme(theme ?? config.theme, config.themesDir, background);
  themeFor(null);
  if (goal !== undefined) {
    termsOf(goal, DEFAULT_SETTINGS);
    briefingOf(goal);
    makePrivateDir(goalsDir(stateHome(env)));
  }
  return { root, config, bindings, layout, themeFor };
}
