export interface Key {
  /** A name such as "a", "A", "?", "space", "enter", "f2" or "ctrl+alt+shift+left". */
  name: string;
  /** What the key would insert, or "". */
  text: string;
}

export interface KeyEvent {
  type: "key" | "release";
  key: Key;
}

const SHIFT = 1;
const ALT = 2;
const CTRL = 4;
/** Super, hyper and meta all count as super. */
const SUPER = 8 | 16 | 32;
const CAPS_LOCK = 64;
const NUM_LOCK = 128;

const BY_CODE: Record<number, string> = { 8: "backspace", 9: "tab", 13: "enter", 27: "escape", 127: "backspace" };
const BY_LETTER: Record<string, string> = {
  ...{ A: "up", B: "down", C: "right", D: "left", E: "begin", F: "end", H: "home" },
  ...{ P: "f1", Q: "f2", R: "f3", S: "f4" },
};
const BY_NUMBER: Record<number, string> = {
  ...{ 1: "home", 2: "insert", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end" },
  ...Object.fromEntries([11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].map((code, i) => [code, `f${i + 1}`])),
};
/** The kitty protocol numbers keys that have no character from the private use area. */
const KITTY_KEYS = { first: 57344, keypad: 57399, last: 63743 };
const KEYPAD = [..."0123456789./*-+\r=,", ..."left right up down pageup pagedown home end insert delete".split(" ")];

/** Decodes a character or control byte from a terminal with no keyboard protocol, where Alt is an Esc before it. */
export function legacyKey(character: string, alt: boolean): Key {
  const code = character.codePointAt(0) ?? 0;
  const modifiers = alt ? ALT : 0;
  if (code >= 0x20 || code in BY_CODE) return characterKey(character, modifiers);
  const pressed = code === 0 ? " " : String.fromCharCode(code + 0x40).toLowerCase();
  return characterKey(pressed, modifiers | CTRL);
}

/** Decodes `ESC O` and a letter, which is how arrows and the keypad arrive in application mode. */
export function applicationKey(letter: string): Key | undefined {
  const name = BY_LETTER[letter];
  if (name) return namedKey(name, 0);
  return /[Mj-y]/.test(letter) ? legacyKey(String.fromCharCode(letter.charCodeAt(0) - 0x40), false) : undefined;
}

/** Decodes a CSI sequence, in xterm's form, modifyOtherKeys' or the kitty protocol's. */
export function csiKey(parameters: string, final: string): KeyEvent | undefined {
  if (!/^[\d;:]*$/.test(parameters)) return undefined;
  const [codes = [], state = [], extra = []] = parameters.split(";").map((field) => field.split(":").map(Number));
  const [code = 0] = codes;
  const modifiers = (state[0] || 1) - 1;
  let key: Key | undefined;
  if (final === "u") key = kittyKey(codes, modifiers, extra);
  else if (final === "~" && code === 27) key = kittyKey(extra, modifiers, []);
  else if (final === "Z") key = namedKey("tab", modifiers | SHIFT);
  else {
    const name = final === "~" ? BY_NUMBER[code] : BY_LETTER[final];
    key = name === undefined ? undefined : namedKey(name, modifiers);
  }
  return key && { type: state[1] === 3 ? "release" : "key", key };
}

function kittyKey([code = 0, shifted, base]: number[], modifiers: number, text: number[]): Key | undefined {
  if (code >= KITTY_KEYS.first && code <= KITTY_KEYS.last) {
    const key = KEYPAD[code - KITTY_KEYS.keypad];
    if (key === undefined) return undefined;
    return key.length === 1 ? characterKey(key, modifiers) : namedKey(key, modifiers);
  }
  if (code in BY_CODE) return characterKey(String.fromCharCode(code), modifiers);
  const isShortcut = (modifiers & (CTRL | ALT | SUPER)) !== 0;
  if (!isShortcut && text.length > 0 && text.every(isPrintable)) return characterKey(String.fromCodePoint(...text), 0);
  // On a Cyrillic layout, say, a shortcut goes by the key's place on the Latin one.
  const pressed = isShortcut && base && code > 0x7f ? base : code;
  if (!isPrintable(pressed)) return undefined;
  if (modifiers & SHIFT && !(modifiers & CTRL) && shifted && isPrintable(shifted)) {
    return characterKey(String.fromCodePoint(shifted), modifiers & ~SHIFT);
  }
  const character = String.fromCodePoint(pressed);
  return characterKey(!isShortcut && modifiers & CAPS_LOCK ? character.toUpperCase() : character, modifiers);
}

function characterKey(character: string, modifiers: number): Key {
  const held = modifiers & ~(CAPS_LOCK | NUM_LOCK);
  const name = BY_CODE[character.charCodeAt(0)];
  if (name) return namedKey(name, held);
  if (character === " ") return { ...namedKey("space", held), text: held & ~SHIFT ? "" : " " };
  if (held & (CTRL | SUPER)) return namedKey(character.toLowerCase(), held);
  const typed = held & SHIFT ? character.toUpperCase() : character;
  return held & ALT ? namedKey(typed, ALT) : { name: typed, text: typed };
}

function namedKey(name: string, modifiers: number): Key {
  const prefix =
    (modifiers & SUPER ? "super+" : "") +
    (modifiers & CTRL ? "ctrl+" : "") +
    (modifiers & ALT ? "alt+" : "") +
    (modifiers & SHIFT ? "shift+" : "");
  return { name: prefix + name, text: "" };
}

function isPrintable(code: number): boolean {
  return code >= 0x20 && code <= 0x10ffff && !(code >= 0x7f && code <= 0x9f);
}
