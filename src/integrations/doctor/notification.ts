import { loadConfig } from "../../config/load";
import { maskUrl } from "../../goal/notify-url";
import { postNotice } from "../../runner/notify/post";
import { goalDir, stateHome } from "../../store/home";
import { findGoalId } from "../../store/lookup";
import { readNotifyUrl } from "../../store/notify-url";
import { type Check, failedCheck, passedCheck } from "./check";

const LABEL = "Notification";
const TEST = {
  id: "test",
  objective: "A test",
  outcome: "test",
  cause: null,
  reason: "Notifications work.",
  credits: 0,
};

/** Posts a test to the URL of the folder's open goal, or else to the config's. */
export async function testNotification(cwd: string, env: NodeJS.ProcessEnv): Promise<{ ok: boolean; checks: Check[] }> {
  const id = findGoalId(stateHome(env), { cwd });
  const own = id === undefined ? null : await readNotifyUrl(goalDir(stateHome(env), id));
  const url = own ?? (await loadConfig({ cwd, env })).options.notifyUrl;
  const check = url
    ? await send(url)
    : failedCheck(
        LABEL,
        "No notification URL is set.",
        "Set notifyUrl in your config, or run `goalctl set notify-url URL`.",
      );
  return { ok: check.ok, checks: [check] };
}

async function send(url: string): Promise<Check> {
  const fault = await postNotice(url, TEST);
  if (fault === undefined) return passedCheck(LABEL, `A test was sent to ${maskUrl(url)}`);
  return failedCheck(LABEL, fault, "Check the URL, and that this machine can reach it.");
}
