/** Each colour is `#rrggbb`, or undefined until it is known. */
export interface Background {
  /** The terminal's own colour, which it reported when the child asked. */
  terminal: string | undefined;
  /** The colour on screen, which is the one that the child set, or else the terminal's. */
  effective: string | undefined;
}

/** Reads X11's `rgb:r/g/b` and `#rgb`, with one to four digits a channel. */
export function parseColour(spec: string): string | undefined {
  const match =
    /^rgba?:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})/i.exec(spec) ??
    new RegExp(`^#${`([\\da-f]{${Math.floor(spec.length / 3)}})`.repeat(3)}$`, "i").exec(spec);
  if (!match?.[1]) return undefined;
  const channels = match.slice(1).map((hex) => Math.round((Number.parseInt(hex, 16) * 255) / (16 ** hex.length - 1)));
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}
