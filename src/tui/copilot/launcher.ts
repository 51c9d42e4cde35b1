import { randomUUID } from "node:crypto";
import { type CopilotArgs, readCopilotArgs, withoutFlags } from "../../agent/copilot/arguments";
import { argsForCopy } from "../../agent/copilot/copy-flags";
import type { covered } from "../../agent/copilot/covered";
import { flagsOfUse } from "../../agent/copilot/flags";
import { prepareLaunch } from "../../agent/copilot/launch";
import { type CopilotCommand, locateCopilot } from "../../agent/copilot/locate";
import { sessionCwd } from "../../agent/copilot/sessions";
import type { Launch } from "../../agent/port";
import { PtyChild } from "../../terminal/child";
import type { Size } from "../../terminal/terminal";
import type { ShellOptions } from "../options";

/** A session comes back in the mode that it was last in, and `--fleet` needs the first prompt. */
const NOT_ON_RESTART = [...flagsOfUse("first-start"), "--plan", "--autopilot", "--mode", "--fleet"];

/** A folder other than the person's own, such as a copy of their project. */
export interface Place {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** Whoever chooses the place supplies this, so that the first start need not load it. */
  cover?: typeof covered;
}

export class CopilotLauncher {
  readonly launch: Launch;
  readonly args: CopilotArgs;
  /** The first session. It is null when the person or Copilot has yet to choose one. */
  readonly sessionId: string | null;
  model: string | null;
  /** Where Copilot is started from now on. Null is the person's own folder. */
  place: Place | null = null;
  readonly #options: ShellOptions;
  readonly #copilot: CopilotCommand;
  #child: PtyChild | undefined;

  constructor(options: ShellOptions) {
    this.#options = options;
    this.#copilot = locateCopilot(options.env, options.cwd);
    this.args = readCopilotArgs(options.copilotArgs, options.env);
    // Copilot refuses `--trust-folder` on a screen, and would blame our `--session-id` for it.
    this.sessionId = this.args.sessionId ?? (this.args.resumes || this.args.trustsFolder ? null : randomUUID());
    this.model = this.args.model;
    this.launch = prepareLaunch(options.env);
  }

  start(model: string | null, size: Size): PtyChild {
    const fresh = this.sessionId !== this.args.sessionId;
    return this.#spawn(fresh ? this.sessionId : null, this.#options.copilotArgs, model, size);
  }

  restart(sessionId: string | null, model: string | null, size: Size): PtyChild {
    const args = withoutFlags(this.#options.copilotArgs, NOT_ON_RESTART);
    return this.#spawn(sessionId, this.place === null ? args : argsForCopy(args, this.#options.cwd), model, size);
  }

  folderOf(sessionId: string | null): string | undefined {
    return sessionId === null ? undefined : sessionCwd(this.#options.env, sessionId);
  }

  async close(): Promise<void> {
    await this.#child?.end();
    this.launch.runtime.remove();
  }

  #spawn(sessionId: string | null, theirs: readonly string[], model: string | null, size: Size): PtyChild {
    const { env, cwd, startDir = cwd } = this.#options;
    this.model = model ?? this.model;
    const args = [
      ...this.launch.args,
      ...(sessionId === null ? [] : [`--session-id=${sessionId}`]),
      ...(this.model === this.args.model ? theirs : [`--model=${this.model}`, ...withoutFlags(theirs, ["--model"])]),
    ];
    const place = { cwd: this.place?.cwd ?? startDir, env: { ...(this.place?.env ?? env), ...this.launch.env } };
    const copilot = this.place?.cover?.(this.#copilot, { ...place, args }) ?? this.#copilot;
    this.#child = new PtyChild({ command: copilot.command, args: [...copilot.args, ...args], ...size, ...place });
    return this.#child;
  }
}
