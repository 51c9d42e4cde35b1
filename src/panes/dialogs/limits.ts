import { GOAL_FLAGS, type OptionKey } from "../../config/goal-options";
import type { Settings } from "../../goal/settings";
import { plural } from "../../goal/text";
import { costWords, roughDuration } from "../../goal/view-words";
import { BLANK, wrap } from "../draw/lines";
import type { LayerHost } from "../layer";
import { Form, type FormPart } from "./form";
import { SettingRow } from "./form-rows";

const LIMITS: readonly OptionKey[] = ["maxCredits", "maxPasses", "maxTime", "passTimeout", "maxWalls"];

export class Limits extends Form<"saved"> {
  protected readonly title = "Limits";
  protected readonly verb = "save";
  private readonly limits: SettingRow[];

  constructor(host: LayerHost, settings: Settings) {
    super(host);
    const flags = LIMITS.flatMap((limit) => GOAL_FLAGS.filter(({ key }) => key === limit));
    this.limits = flags.map((flag) => new SettingRow(flag, settings));
  }

  protected parts(width: number): FormPart[] {
    const { goal } = this.host;
    if (!goal) return this.limits;
    const spent = [costWords(goal, goal), plural(goal.passes, "pass", "passes"), roughDuration(goal.activeMs)];
    return [...wrap(`So far: ${spent.join(", ")}.`, width), BLANK, ...this.limits];
  }

  protected submit(): void {
    this.finishWith("saved", async () => {
      const changed = this.limits.filter((row) => row.changed);
      // Every row is validated first, so that one bad value changes nothing.
      for (const row of changed) row.read();
      for (const { name, text } of changed) await this.host.actions.set(name, text);
    });
  }
}
