/** What a private copy needs in order to run its own code on its own packages. The patterns are `NamePattern`s. */
export interface Copying {
  /** A folder that holds one of these holds packages, whatever its name. */
  packageMarkers?: readonly string[];
  /** The names of further folders that are copied as packages are, whatever their size. */
  packageStores?: readonly string[];
  /** Folders in which each entry is a package by itself, so that the packages of several copies can be joined. */
  packageLists?: readonly RegExp[];
  /** The files into which an installer writes the project's full path. The packages' own files are never changed. */
  installerFiles?: readonly RegExp[];
  /** Folders at the top of a folder of packages, in which every file is such a file. */
  scriptFolders?: readonly string[];
  /** Mends such a file where putting in the copy's path is not enough. */
  mendInCopy?(text: string, file: CopiedFile): string;
  /** The same for such a file that is no text. Undefined leaves it as it is. */
  mendProgram?(content: Buffer, repoint: (text: string) => string): Buffer | undefined;
  /** Links from among the packages to an interpreter elsewhere on the machine. They stay as they are. */
  interpreterLinks?: readonly RegExp[];
  /** Build output that its tool keeps true by itself. A copy that was not given the person's keeps its own. */
  keptBuildOutput?: readonly { name: string; beside: string }[];
  /** Variables under which no tool in a copy shares a file with the person's folder. */
  copyVariables?: Readonly<Record<string, string>>;
  /** Finds what the project uses outside its folder. */
  findOutside?(project: CopiedProject): Promise<Outside>;
}

export interface CopiedFile {
  name: string;
  /** The real folder that holds it. */
  from: string;
  /** The folder that holds its copy. */
  to: string;
  /** Each path into the copy starts with this. */
  copy: string;
}

export interface CopiedProject {
  root: string;
  env: NodeJS.ProcessEnv;
  commands: readonly string[];
  /** The project's own files, from the root. */
  files: readonly string[];
  /** The ignored files and folders that are copied, from the root. */
  ignored: readonly string[];
}

export interface Outside {
  /** Folders of packages, which are copied too. */
  packages?: readonly string[];
  /** Variables to set in the copy. They name the real folders, and are made to lead into the copy like any other. */
  variables?: Readonly<Record<string, string>>;
}
