export interface MixedFile {
  path: string;
  /** Null removes the file. `lost` stands for a file that was too large to keep. */
  content: Buffer | null | "lost";
  mode: string;
}

/** A mix is a snapshot's files, except for these. They usually come from an earlier snapshot. */
export type Mix = readonly MixedFile[];
