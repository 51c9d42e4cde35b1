import * as z from "zod/mini";
import { UsageError } from "../goal/errors";
import { FORM_KEYS, PREFIXED_KEYS, ROW_KEYS, VIEW_KEYS } from "./default-keys";

/**
 * `name` is the terminal layer's name (`a`, `A`, `ctrl+w`, `shift+enter`, `paste`), and `text` is what the key types.
 */
export interface Key {
  name: string;
  text: string;
}

export type Action = keyof typeof PREFIXED_KEYS;
export type ViewAction = keyof typeof VIEW_KEYS;
export type FormAction = keyof typeof FORM_KEYS;
type AnyAction = Action | ViewAction | FormAction;
export type KeyOverrides = { prefix?: string } & { [Name in AnyAction]?: string | string[] };

export interface FormKey extends Key {
  does: FormAction | undefined;
}

export interface Bindings {
  prefix: string;
  actions: Record<Action, string[]>;
  views: Record<ViewAction, string[]>;
  forms: Record<FormAction, string[]>;
}

export const ACTIONS = Object.keys(PREFIXED_KEYS) as Action[];
export const VIEW_ACTIONS = Object.keys(VIEW_KEYS) as ViewAction[];
export const FORM_ACTIONS = Object.keys(FORM_KEYS) as FormAction[];
const ALL_ACTIONS: readonly AnyAction[] = [...ACTIONS, ...VIEW_ACTIONS, ...FORM_ACTIONS];
export const DEFAULT_BINDINGS: Readonly<Bindings> = {
  prefix: "ctrl+]",
  actions: keysOf(PREFIXED_KEYS),
  views: keysOf(VIEW_KEYS),
  forms: keysOf(FORM_KEYS),
};

const keyList = z.optional(z.union([z.string(), z.array(z.string())]));

/** The config's `keys` object gives each action one key or a list of keys. An empty list unbinds the action. */
export const keysSchema = z.strictObject({
  prefix: z.optional(z.string()),
  ...(Object.fromEntries(ALL_ACTIONS.map((name) => [name, keyList])) as Record<AnyAction, typeof keyList>),
});

const MODIFIERS = ["ctrl", "alt", "shift"];
const NAMED_KEY =
  /^(enter|escape|tab|backspace|delete|insert|space|up|down|left|right|home|end|pageup|pagedown|f([1-9]|1[0-2]))$/;
const SPELLINGS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    control: "ctrl",
    c: "ctrl",
    meta: "alt",
    option: "alt",
    m: "alt",
    esc: "escape",
    return: "enter",
    del: "delete",
    pgup: "pageup",
    pgdn: "pagedown",
  }),
);
// A terminal sends these as Tab, Enter, Backspace and Esc; Ctrl+C must always reach Copilot.
const UNFIT_PREFIXES = ["ctrl+c", "ctrl+h", "ctrl+i", "ctrl+j", "ctrl+m", "ctrl+["];

/** Puts the person's keys over the defaults. Throws a `UsageError` on an unknown action, a bad key or a clash. */
export function resolveBindings(overrides: KeyOverrides = {}): Bindings {
  const known = ["prefix", ...ALL_ACTIONS];
  const unknown = Object.keys(overrides).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new UsageError(`keys.${unknown} is no action; expected one of ${known.join(", ")}.`);

  const prefix = parseKey("prefix", overrides.prefix ?? DEFAULT_BINDINGS.prefix);
  if (!/^(ctrl|alt)\+|(^|\+)f\d+$/.test(prefix) || UNFIT_PREFIXES.includes(prefix)) {
    throw new UsageError(
      `keys.prefix is "${prefix}", which Copilot needs for typing; expected a key such as ctrl+], alt+g or f2.`,
    );
  }
  const views = bindGroup(freeDefaults(DEFAULT_BINDINGS.views, overrides), overrides, prefix);
  if (views.back.length === 0) throw new UsageError("keys.back is empty, so no view could be left; give it a key.");
  const actions = bindGroup(freeDefaults(DEFAULT_BINDINGS.actions, overrides), overrides, prefix);
  return { prefix, actions, views, forms: bindForms(overrides, prefix, views.back) };
}

export function actionFor<Name extends string>(group: Record<Name, string[]>, keyName: string): Name | undefined {
  return (Object.keys(group) as Name[]).find((name) => group[name].includes(keyName));
}

/** An action gives up a default key that the person has chosen for another. */
function freeDefaults<Name extends AnyAction>(
  all: Record<Name, string[]>,
  overrides: KeyOverrides,
): Record<Name, string[]> {
  const names = Object.keys(all) as Name[];
  const chosen = names.flatMap((name) => parseKeys(name, overrides[name] ?? []));
  const defaults = { ...all };
  for (const name of names) defaults[name] = all[name].filter((key) => !chosen.includes(key));
  return defaults;
}

/** The form defaults use most Ctrl keys, so a key that the person has chosen replaces a default and is no clash. */
function bindForms(overrides: KeyOverrides, prefix: string, back: string[]): Bindings["forms"] {
  // In a form a printable key is typed, so it cannot be the key that leaves the form.
  const reserved = ["escape", "ctrl+c", "ctrl+z", ...back.filter((key) => !typesText(key))];
  const taken = [prefix, ...reserved];
  for (const name of FORM_ACTIONS) {
    for (const key of parseKeys(name, overrides[name] ?? [])) {
      if (reserved.includes(key)) {
        throw new UsageError(`keys.${name} is "${key}", which leaves the dialog; give it another key.`);
      }
      if (typesText(key) && !(name in ROW_KEYS)) {
        throw new UsageError(
          `keys.${name} is "${key}", which is needed for typing; expected a key such as ctrl+g or f2.`,
        );
      }
      taken.push(key);
    }
  }
  const defaults = { ...DEFAULT_BINDINGS.forms };
  for (const name of FORM_ACTIONS) defaults[name] = defaults[name].filter((key) => !taken.includes(key));
  const forms = bindGroup(defaults, overrides, prefix);
  if (forms.submit.length === 0)
    throw new UsageError("keys.submit has no key left, so no form could be sent; give it one.");
  return forms;
}

function keysOf<Name extends string>(table: Record<Name, { keys: string[] }>): Record<Name, string[]> {
  const entries = Object.entries<{ keys: string[] }>(table).map(([name, { keys }]) => [name, keys]);
  return Object.fromEntries(entries);
}

function typesText(keyName: string): boolean {
  return /^(.|(shift\+)?space)$/u.test(keyName);
}

function bindGroup<Name extends AnyAction>(
  defaults: Record<Name, string[]>,
  overrides: KeyOverrides,
  prefix: string,
): Record<Name, string[]> {
  const owners = new Map<string, string>([[prefix, "prefix"]]);
  const group = { ...defaults };
  for (const name of Object.keys(defaults) as Name[]) {
    group[name] = parseKeys(name, overrides[name] ?? defaults[name]);
    for (const key of group[name]) {
      const owner = owners.get(key);
      if (owner)
        throw new UsageError(`keys.${owner} and keys.${name} are both "${key}"; give one of them another key.`);
      owners.set(key, name);
    }
  }
  return group;
}

function parseKeys(action: string, written: string | string[]): string[] {
  return [...new Set([written].flat().map((key) => parseKey(action, key)))];
}

/** Reads `Ctrl+G`, `C-g` or `^G` as `ctrl+g`, and `shift+a` as `A`. */
function parseKey(action: string, written: string): string {
  const parts = (written === " " ? "space" : written.trim()).replace(/^\^(?=.)/, "ctrl+").split(/\s*[+-]\s*(?=.)/);
  const last = parts.pop() ?? "";
  const respell = (word: string): string => SPELLINGS.get(word.toLowerCase()) ?? word.toLowerCase();
  const held = parts.map(respell);
  const isCharacter = /^[^\p{C}\s]$/u.test(last);
  if (!held.every((name) => MODIFIERS.includes(name)) || !(isCharacter || NAMED_KEY.test(respell(last)))) {
    throw new UsageError(`keys.${action} is "${written}"; expected a key such as g, ?, ctrl+g, alt+enter or f2.`);
  }
  if (isCharacter && held.length === 0) return last;
  if (isCharacter && held.join() === "shift") return last.toUpperCase();
  return [...MODIFIERS.filter((name) => held.includes(name)), isCharacter ? last.toLowerCase() : respell(last)].join(
    "+",
  );
}
