import { Unicode11Addon } from "@xterm/addon-unicode11";
import type { IUnicodeVersionProvider, Terminal } from "@xterm/headless";

const VERSION = "graphemes";
const PICTOGRAPH = /\p{Extended_Pictographic}/u;
const SHOWN_AS_EMOJI = /\p{Emoji_Presentation}/u;
const ZERO_WIDTH_JOINER = 0x200d;
const EMOJI_SELECTOR = 0xfe0f;
const KEYCAP = 0x20e3;

/** The kind of cluster that has been read so far decides which characters may still join it. */
const Cluster = { plain: 0, emoji: 1, joiner: 2, halfFlag: 3, keycapBase: 4 } as const;

type Width = 0 | 1 | 2;

/**
 * Makes one emoji cluster two cells wide, as programs that lay out by grapheme expect.
 * Unicode 11 widths alone garble their screens, and xterm's graphemes addon misreads its own table under Node.
 */
export function useGraphemeWidths(terminal: Terminal): void {
  const base = unicode11();
  const known = new Map<number, number>();
  const alone = (code: number): number => {
    let state = known.get(code);
    if (state === undefined) {
      const character = String.fromCodePoint(code);
      const width = SHOWN_AS_EMOJI.test(character) ? 2 : base.wcwidth(code);
      state = pack(PICTOGRAPH.test(character) ? Cluster.emoji : Cluster.plain, width, false);
      known.set(code, state);
    }
    return state;
  };
  terminal.unicode.register({
    version: VERSION,
    wcwidth: (code) => widthOf(alone(code)),
    charProperties: (code, before) => (code < 0x7f ? ascii(code) : following(before, code, alone(code))),
  });
  terminal.unicode.activeVersion = VERSION;
}

function ascii(code: number): number {
  const startsKeycap = (code >= 0x30 && code <= 0x39) || code === 0x23 || code === 0x2a;
  return pack(startsKeycap ? Cluster.keycapBase : Cluster.plain, 1, false);
}

function following(before: number, code: number, alone: number): number {
  const cluster = clusterOf(before);
  const width = widthOf(before);
  if (code >= 0x1f1e6 && code <= 0x1f1ff) {
    return cluster === Cluster.halfFlag ? pack(Cluster.plain, 2, true) : pack(Cluster.halfFlag, 1, false);
  }
  if (width === 0) return alone;
  if (cluster === Cluster.emoji) {
    const isSkinTone = code >= 0x1f3fb && code <= 0x1f3ff;
    if (code === ZERO_WIDTH_JOINER) return pack(Cluster.joiner, width, true);
    if (code === EMOJI_SELECTOR || isSkinTone) return pack(Cluster.emoji, 2, true);
  }
  if (cluster === Cluster.joiner && clusterOf(alone) === Cluster.emoji) return pack(Cluster.emoji, 2, true);
  if (cluster === Cluster.keycapBase && code === KEYCAP) return pack(Cluster.plain, 2, true);
  return widthOf(alone) === 0 ? pack(cluster, width, true) : alone;
}

/** Packs a character's properties as xterm expects them. */
function pack(cluster: number, width: Width, joins: boolean): number {
  return (cluster << 3) | (width << 1) | (joins ? 1 : 0);
}

function clusterOf(state: number): number {
  return state >> 3;
}

function widthOf(state: number): Width {
  return ((state >> 1) & 3) as Width;
}

/** The addon exposes its table only by registering it. */
function unicode11(): IUnicodeVersionProvider {
  const providers: IUnicodeVersionProvider[] = [];
  const collector = { unicode: { register: (provider: IUnicodeVersionProvider) => providers.push(provider) } };
  new Unicode11Addon().activate(collector as never);
  return providers[0] as IUnicodeVersionProvider;
}
