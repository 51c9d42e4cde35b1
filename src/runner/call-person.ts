import { execa } from "execa";
import type { Engine } from "../engine/engine";
import type { GoalRecord } from "../engine/goal-record";
import { messageOf } from "../goal/errors";
import { oneLine } from "../goal/text";
import { waitLabel } from "../goal/view-words";
import { readNotifyUrl } from "../store/notify-url";
import { postNotice } from "./notify/post";

const NOTIFY_TIMEOUT_MS = 30_000;

/** Calls `call` once each time that the goal comes to need the person. Their own pause or cancel is no news. */
export function onNeedForPerson(record: GoalRecord, call: (text: string) => void): void {
  let last = needOf(record);
  record.on("change", () => {
    const need = needOf(record);
    if (need !== null && need !== last) call(need);
    last = need;
  });
}

/** Posts to the goal's notification URL and runs the person's `notify` command, where there is one. It never rejects. */
export async function callPerson(engine: Engine, command: string | null, env: NodeJS.ProcessEnv): Promise<void> {
  const { record, display } = engine;
  const [fault] = await Promise.all([
    command && runNotifyCommand(command, record.view(), record.goal.cwd, env),
    post(engine),
  ]);
  if (fault) display.warn(fault);
}

async function post({ record, display }: Engine): Promise<void> {
  const { id, objective, outcome, cause, reason, spend } = record.goal;
  const notice = { id, objective, outcome: outcome ?? "needs-you", cause, reason: needOf(record) ?? reason };
  const fault = await readNotifyUrl(record.dir).then(
    (url) => (url === null ? undefined : postNotice(url, { ...notice, credits: spend.credits })),
    (error: unknown) => `The notification URL could not be read: ${messageOf(error)}`,
  );
  if (fault !== undefined) display.warn(`${fault} \`goalctl doctor --notify\` sends a test.`);
}

/** Runs the person's own command with a goal or a backlog as JSON on stdin. Resolves with a sentence if it failed. */
export async function runNotifyCommand(
  command: string,
  view: object,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const input = JSON.stringify(view);
  const options = { shell: true, cwd, env, extendEnv: false, timeout: NOTIFY_TIMEOUT_MS } as const;
  const result = await execa(command, { ...options, input, stdout: "ignore", reject: false });
  if (!result.failed) return undefined;
  return `The notify command failed: ${oneLine(result.stderr || (result.shortMessage ?? ""), 200)}`;
}

function needOf({ goal, live }: GoalRecord): string | null {
  if (goal.outcome === null) return live.waiting?.needsPerson ? waitLabel(live.waiting) : (live.longWait?.call ?? null);
  return goal.outcome === "interrupted" || goal.outcome === "cancelled" ? null : goal.reason;
}
