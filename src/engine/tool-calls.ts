import { createHash } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import type { Activity, ToolCall } from "../goal/activity";
import { listSome } from "../goal/text";
import { breakerReason, callFingerprint, isWork, reminders, shouldReadFiles } from "../policy/drift";
import { wallIn } from "../policy/walls";
import { restatementText } from "../prompts/prompts";
import { remark } from "../prompts/template";
import type { Evidence } from "./evidence";
import type { GoalRecord } from "./goal-record";

export interface FinishedCall {
  call: ToolCall;
  output: string;
  failed: boolean;
  subagent: boolean;
}

export interface CallAdvice {
  /** Text that should ride on the call's result. */
  notes: string[];
  /** Why the turn must be ended, if it must. */
  breaker: string | null;
}

const SHOWS_FILES = /^\s*(?:cat|head|tail|sed|nl|less|type|Get-Content)\s/;

/** Keeps the account of what the agent does inside a pass: what it reads, walls, drift and repeated calls. */
export class ToolCalls {
  /** The latest wall met in this pass. */
  wall: string | null = null;
  /** Whether any call has failed or been denied: what an honest block has behind it. */
  sawTrouble = false;
  /** A prompt that the transcript has yet to show already restates the goal. */
  promptOnItsWay = false;
  /** The files outside the allowed paths that the agent has been told of. */
  outside = new Set<string>();
  readonly #record: GoalRecord;
  readonly #evidence: Evidence;

  constructor(record: GoalRecord, evidence: Evidence) {
    this.#record = record;
    this.#evidence = evidence;
  }

  /** Takes in the end of a call, from the transcript. */
  observe(call: ToolCall, end: Extract<Activity, { kind: "tool-end" }>): void {
    const { goal } = this.#record;
    if (!isWork(call)) return;
    this.wall = wallIn(call, end, goal.settings) ?? this.wall;
    this.sawTrouble ||= !end.ok || (end.exitCode ?? 0) !== 0;
    if (!end.ok || !["read", "edit", "shell"].includes(call.role)) return;
    const files = filesShownBy(call, goal.cwd).filter((file) => !goal.progress.filesRead.has(file));
    const elsewhere = call.path !== null && withinRoot(goal.cwd, call.path) === undefined;
    if (files.length > 0 || (!goal.progress.looked && !elsewhere)) this.#record.append({ type: "looked", files });
  }

  /** Counts a finished call, once: from its hook where one fires, else from the transcript. */
  async count({ call, output, failed, subagent }: FinishedCall): Promise<CallAdvice> {
    const record = this.#record;
    const { goal } = record;
    const work = isWork(call) && !subagent;
    if (work && goal.progress.passState === "refused") record.append({ type: "pass-started" });

    const signature = createHash("sha256").update(callFingerprint(call, output)).digest("base64url").slice(0, 12);
    const mayStray = call.role === "edit" && goal.settings.paths.length > 0;
    if (shouldReadFiles(goal, signature)) await this.#evidence.readFiles(signature);
    else if (mayStray) await this.#evidence.readFiles();
    record.append({ type: "called", signature, failed, work });
    const notes = subagent ? [] : [...this.#strayNotes(), ...reminders(goal, signature, work)];
    return { notes, breaker: breakerReason(goal, signature) };
  }

  /** The goal in full, once, if the agent may have lost it or the person has changed it. */
  restate(): string[] {
    if (!this.#record.goal.prompting.needsRestating || this.promptOnItsWay) return [];
    const text = restatementText(this.#record.goal);
    this.#record.append({ type: "restated" });
    return [text];
  }

  #strayNotes(): string[] {
    const { settings, evidence } = this.#record.goal;
    const { files } = evidence;
    const fresh = (files?.outside ?? []).filter((file) => !this.outside.has(file));
    this.outside = new Set(files?.outside);
    return fresh.length === 0
      ? []
      : [remark("outsidePaths", { files: listSome(fresh), paths: settings.paths.join(", ") })];
  }
}

/** The project's files that a call showed to the agent. */
function filesShownBy({ role, path, command }: ToolCall, root: string): string[] {
  const named =
    role === "read" ? [path ?? ""] : SHOWS_FILES.test(command ?? "") ? (command ?? "").split(/[\s"']+/) : [];
  return named.slice(0, 50).flatMap((name) => {
    const file = withinRoot(root, name);
    return file && statSync(resolve(root, file), { throwIfNoEntry: false })?.isFile() ? [file] : [];
  });
}

function withinRoot(root: string, path: string): string | undefined {
  try {
    const inside = relative(root, realpathSync.native(resolve(root, path)));
    return inside.startsWith("..") || isAbsolute(inside) ? undefined : inside.replaceAll("\\", "/");
  } catch {
    return undefined;
  }
}
