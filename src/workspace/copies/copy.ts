import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { variablesOf } from "../../ecosystems/registry";
import { isInside } from "../../process/is-inside";
import { readCache } from "../../store/files";
import { nameOf, OWN_FOLDER, type Place, slashed } from "./layout";
import { HOME_WORDS, type Move, repoint, repointCommand } from "./move";

/** What a copy holds beyond the project's own files. */
export interface Contents {
  /** What lies outside the project and was copied with it, under each name by which it is known. */
  outside: readonly { path: string; key: string }[];
  /** The ignored files and folders that were brought, from the root. They are the person's, and must never be stored. */
  ignored: readonly string[];
  /** What was too large to copy or could not be read, from the root. Such a folder is empty in the copy. */
  leftOut: readonly string[];
  /** Variables that lead tools to the project's code and packages. They name the real folders. */
  variables: Readonly<Record<string, string>>;
  /** What `~` means in a command. */
  home?: string;
}

const STATE_VARIABLES = /^(GOAL_SHELL_|COPILOT_|XDG_|(HOME|USERPROFILE|TMPDIR|TEMP|TMP)$)/;
const NOTHING: Contents = { outside: [], ignored: [], leftOut: [], variables: {} };

/** A private copy of a project. No link leads out of it, and all that belongs to it is in `folder`. */
export class Copy {
  readonly top: string;
  readonly root: string;
  /** Leads from the real root to the copy's. */
  readonly move: Move;
  /** A place for logs and the like, which go when the copy goes. It may not exist yet. */
  readonly scratch: string;

  constructor(
    readonly folder: string,
    readonly place: Place,
    private readonly given?: Contents,
  ) {
    this.top = join(folder, nameOf(place.top));
    this.root = resolve(this.top, place.prefix);
    this.move = { from: resolve(place.top, place.prefix), to: this.root };
    this.scratch = join(folder, OWN_FOLDER, "scratch");
  }

  /** A copy that another process made has these on disk. */
  get contents(): Contents {
    return this.given ?? (readCache(this.#record) as Contents | undefined) ?? NOTHING;
  }

  /** The record is written last. Without it, nothing says that no link leads out of the copy. */
  get isWhole(): boolean {
    return this.given !== undefined || existsSync(this.#record);
  }

  get ignored(): readonly string[] {
    return this.contents.ignored;
  }

  get leftOut(): readonly string[] {
    return this.contents.leftOut;
  }

  /** Leads from each real folder to its copy. The first is the repo's top. */
  get moves(): Move[] {
    const outside = this.contents.outside.map(({ path, key }) => ({ from: path, to: join(this.folder, key) }));
    return [{ from: this.place.top, to: this.top }, ...outside];
  }

  /** Rewrites `env` so that whatever runs with it uses the copy's code and packages. */
  environment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    const { moves } = this;
    const all = Object.entries({ ...env, ...this.contents.variables, ...variablesOf("copyVariables") });
    return Object.fromEntries(all.map(([name, value]) => [name, value && repoint(value, moves)]));
  }

  /** The same for an agent, whose own state stays where it is even if that is inside the project. */
  agentEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    const staying = Object.entries(env).filter(([name]) => STATE_VARIABLES.test(name));
    return { ...this.environment(env), ...Object.fromEntries(staying), PWD: this.root };
  }

  /** Rewrites a shell command in the same way. */
  readonly command = (command: string): string => {
    const { moves } = this;
    const home = this.contents.home ?? homedir();
    const spellings = moves.flatMap(({ from, to }) => {
      const [fromHome, fromRoot] = [home, this.move.from].map((start) => slashed(relative(start, from)));
      const starts = isInside(home, from) ? HOME_WORDS : [];
      // A relative path stays right as long as it stays inside the copy's folder.
      const far = isInside(dirname(this.place.top), from) ? [] : [fromRoot as string];
      return [...starts.map((start) => `${start}/${fromHome}`), ...far].map((each) => ({ from: each, to }));
    });
    return repointCommand(command, [...moves, ...spellings]);
  };

  /** Turns a command that ran in the copy into one for the real folder. */
  readonly realCommand = (command: string): string => {
    return repointCommand(
      command,
      this.moves.map(({ from, to }) => ({ from: to, to: from })),
    );
  };

  save(): void {
    mkdirSync(dirname(this.#record), { recursive: true });
    writeFileSync(this.#record, JSON.stringify(this.contents));
  }

  get #record(): string {
    return join(this.folder, OWN_FOLDER, "copy.json");
  }
}
