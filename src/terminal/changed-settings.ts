interface Change {
  set: string;
  undo: string;
}

/** Records what a child has changed in the real terminal and not yet changed back. */
export class ChangedSettings {
  readonly #changes = new Map<string, Change>();

  /** When `set` equals `undo`, the setting is back at its default and is forgotten. */
  record(setting: string, set: string, undo: string): void {
    this.#changes.delete(setting);
    if (set !== undo) this.#changes.set(setting, { set, undo });
  }

  /** Drops a setting, and those named after it with a semicolon, such as each colour of the palette. */
  clear(setting: string): void {
    for (const name of this.#changes.keys()) {
      if (name === setting || name.startsWith(`${setting};`)) this.#changes.delete(name);
    }
  }

  undo(): string {
    return [...this.#changes.values()].reduce((sequences, { undo }) => undo + sequences, "");
  }

  redo(): string {
    return [...this.#changes.values()].reduce((sequences, { set }) => sequences + set, "");
  }
}
