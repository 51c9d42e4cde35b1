/** What a confined command may reach. It can read all that the person can. */
export interface Confinement {
  /** The folders that it may change. It also gets a temporary folder of its own. */
  writable: readonly string[];
  /** Build caches. They stay usable: what the command adds to them is dropped where the system can, else kept. */
  caches?: readonly string[];
  /** Where the system can, the folder `copy` is also shown in place of the folder `at`. */
  shown?: { copy: string; at: string };
  /** `own` keeps it from as much of the machine's network as the system can. */
  network: "own" | "machine";
}

/** Keeps a command that works on `copy` out of the real `folder`. Its path leads to the copy, or else is closed. */
export interface Cover {
  folder: string;
  copy: string;
  /** The `id` of the confiner that was found to work. */
  by: string;
  /** Folders that stay within reach wherever they lie, such as goal-shell's state. */
  writable: readonly string[];
  readable: readonly string[];
}

/** A confinement in which every path is real and exists. */
export interface Bounds extends Required<Omit<Confinement, "shown">>, Pick<Confinement, "shown"> {
  cwd: string;
  /** Only its `readable` folders count. */
  cover?: Cover;
  /** The home and temporary folders, to which programs expect to be able to write. */
  habitual: readonly string[];
  /** An empty folder for the confiner's own use. */
  spare: string;
}

export interface Confiner {
  name: string;
  /** Tells it from the other ways of the same name. */
  id: string;
  /**
   * What `network: "own"` gives.
   * - `private`: a network of its own.
   * - `loopback`: this machine only, without the services that run on it.
   * - `closed-ports`: the machine's network, without the TCP ports of services.
   */
  network: "private" | "loopback" | "closed-ports" | "unlimited";
  prefix(bounds: Bounds): string[];
  /** The same for a command that is limited by a cover alone. The command keeps its process id. */
  coverPrefix(cover: Cover, env: NodeJS.ProcessEnv): string[];
}
