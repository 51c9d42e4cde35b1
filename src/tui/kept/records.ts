// Each kept shell has a file in the state folder, which only its user can read. `goalctl attach` finds it there.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { isRunning, processTag } from "../../process/processes";
import { makePrivateDir, namesIn, readCache, replaceFile } from "../../store/files";
import { stateHome } from "../../store/home";

export interface ShellAddress {
  socket: string;
  /** A terminal must give this to attach. Windows lets other users open a named pipe, so the path is not enough. */
  secret: string;
}

export interface ShellState {
  cwd: string;
  attached: boolean;
  goal: { id: string; status: string; objective: string } | null;
}

export type KeptShell = ShellAddress & ShellState & { pid: number };

/** Returns the kept shells that are running, and removes the files of those that were killed. */
export function keptShells(env: NodeJS.ProcessEnv): KeptShell[] {
  const dir = shellsDir(env);
  return namesIn(dir).flatMap((name) => {
    if (isRunning(name.replace(/\.json.*/, ""))) {
      return (name.endsWith(".json") && (readCache(join(dir, name)) as KeptShell | undefined)) || [];
    }
    rmSync(join(dir, name), { force: true });
    return [];
  });
}

export class ShellRecord {
  readonly #path: string;
  #written = "";

  constructor(
    env: NodeJS.ProcessEnv,
    private readonly address: ShellAddress,
  ) {
    makePrivateDir(shellsDir(env));
    this.#path = join(shellsDir(env), `${processTag()}.json`);
  }

  write(state: ShellState): void {
    const text = JSON.stringify({ pid: process.pid, ...this.address, ...state });
    if (text !== this.#written) replaceFile(this.#path, text, { durable: false });
    this.#written = text;
  }

  remove(): void {
    rmSync(this.#path, { force: true });
  }
}

function shellsDir(env: NodeJS.ProcessEnv): string {
  return join(stateHome(env), "shells");
}
