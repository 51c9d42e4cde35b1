import { createHash } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import type { CallResult, ToolCall } from "../goal/activity";
import { mayWrite } from "../goal/authorship";
import type { SnapshotId } from "../goal/evidence";
import { listSome } from "../goal/text";
import { breakerReason, callFingerprint, isWait, isWork, shouldReadFiles } from "../policy/drift";
import { wallIn } from "../policy/walls";
import { reminders } from "../prompts/prompts";
import { remark } from "../prompts/template";
import { namedWrites } from "../proof/call-writes";
import type { ProjectFiles } from "../proof/project-files";
import type { EventWriter } from "./event-writer";
import type { Evidence } from "./evidence";

export interface FinishedCall {
  call: ToolCall;
  output: string;
  failed: boolean;
  subagent: boolean;
  inBackground?: boolean;
}

export interface CallAdvice {
  /** Reminders to add to the call's result. */
  notes: string[];
  /** Why the turn must be ended, if it must. */
  cutShort: string | null;
}

/** What is known of the calls and is in no journal. */
export interface CallMemory {
  wall: string | null;
  /** Whether any call has failed or been denied, which makes a block believable. */
  sawFailure: boolean;
  outside: string[];
}

const SHOWS_FILES = /^\s*(?:cat|head|tail|sed|nl|less|type|Get-Content)\s/;

/** Counts what the agent does inside a pass: the files that it reads, walls, drift and repeated calls. */
export class ToolCalls {
  #wall: string | null = null;
  #sawFailure = false;
  #outside = new Set<string>();
  readonly #writer: EventWriter;
  readonly #evidence: Evidence;
  readonly #project: ProjectFiles;

  constructor(writer: EventWriter, evidence: Evidence, project: ProjectFiles) {
    this.#writer = writer;
    this.#evidence = evidence;
    this.#project = project;
  }

  /** A look before a call, like the one after it, keeps its edits and the person's apart, even in one file. */
  async lookBefore(call: ToolCall): Promise<void> {
    const names = /\bcd\b/.test(call.command ?? "") ? null : namedWrites(call);
    if (!this.#writer.goal.inCopy && !(names !== null && this.#project.areAsLastSeen(names))) await this.#look(call);
  }

  async #look(call: ToolCall): Promise<SnapshotId | undefined> {
    if (!mayWrite(call) || namedWrites(call)?.length === 0 || this.#writer.goal.evidence.baseline === null)
      return undefined;
    // Files that cannot be read are reported when they are next needed.
    return this.#project.snapshot().catch(() => undefined);
  }

  get memory(): CallMemory {
    return { wall: this.#wall, sawFailure: this.#sawFailure, outside: [...this.#outside] };
  }

  recall({ wall, sawFailure, outside }: CallMemory): void {
    this.#wall = wall;
    this.#sawFailure = sawFailure;
    this.#outside = new Set(outside);
  }

  noteWall(wall: string): void {
    this.#wall = wall;
  }

  takeWall(): string | null {
    const wall = this.#wall;
    this.#wall = null;
    return wall;
  }

  observe(call: ToolCall, end: CallResult): void {
    const { goal } = this.#writer;
    if (!isWork(call)) return;
    this.#wall = wallIn(call, end, goal.settings) ?? this.#wall;
    this.#sawFailure ||= !end.ok || (end.exitCode ?? 0) !== 0;
    if (end.ok) this.noteLook(call);
  }

  /** Records what a call that did not fail has shown of the project. */
  noteLook(call: ToolCall): void {
    const { goal } = this.#writer;
    if (!isWork(call) || !["read", "edit", "shell"].includes(call.role)) return;
    const files = filesShownBy(call, goal.cwd).filter((file) => !goal.progress.filesRead.has(file));
    const elsewhere = call.path !== null && withinRoot(goal.cwd, call.path) === undefined;
    if (files.length > 0 || (!goal.progress.looked && !elsewhere)) this.#writer.append({ type: "looked", files });
  }

  /** Counts a finished call. It comes from its hook where one fires, and otherwise from the transcript. */
  async count({ call, output, failed, subagent, inBackground }: FinishedCall): Promise<CallAdvice> {
    const { goal } = this.#writer;
    const work = isWork(call) && !subagent;
    if (work && goal.progress.passState === "refused") this.#writer.append({ type: "pass-started" });

    const known = goal.evidence.files?.uncovered ?? [];
    const seen = await this.#look(call);
    const uncovered = this.#project.uncovered().filter((file) => !known.includes(file));
    const signature = createHash("sha256").update(callFingerprint(call, output)).digest("base64url").slice(0, 12);
    const mayBeOutside = call.role === "edit" && goal.settings.paths.length > 0;
    if (shouldReadFiles(goal, signature)) await this.#evidence.readFiles(signature, seen);
    else if (mayBeOutside || uncovered.length > 0) await this.#evidence.readFiles(null, seen);
    // A subagent's own background work cannot be seen.
    const waits = isWait(call) && !failed && (inBackground || subagent);
    this.#writer.append({ type: "called", signature, failed, work, ...(waits && { waits }) });
    const notes = subagent ? [] : [...this.#outsidePathNotes(), ...reminders(goal, signature, work)];
    if (uncovered.length > 0) notes.unshift(remark("uncovered", { files: listSome(uncovered, 10) }));
    return { notes, cutShort: breakerReason(goal, signature) };
  }

  #outsidePathNotes(): string[] {
    const { settings, evidence } = this.#writer.goal;
    const { files } = evidence;
    const fresh = (files?.outside ?? []).filter((file) => !this.#outside.has(file));
    this.#outside = new Set(files?.outside);
    return fresh.length === 0
      ? []
      : [remark("outsidePaths", { files: listSome(fresh), paths: settings.paths.join(", ") })];
  }
}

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
