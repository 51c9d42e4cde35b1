import { c } from "./c";
import { dotnet } from "./dotnet";
import type { Ecosystem, NodeKind } from "./ecosystem";
import { elixir } from "./elixir";
import { go } from "./go";
import { javascript } from "./javascript";
import { jvm } from "./jvm";
import { others } from "./others";
import { php } from "./php";
import { python } from "./python";
import { ruby } from "./ruby";
import { rust } from "./rust";
import { shell } from "./shell";

/** Checks are suggested in this order. */
export const ECOSYSTEMS: readonly Ecosystem[] = [
  ...[javascript, rust, go, python, jvm, dotnet, ruby, php, elixir, c, shell],
  ...others,
];

type Field<Value> = {
  [Name in keyof Ecosystem]-?: NonNullable<Ecosystem[Name]> extends Value ? Name : never;
}[keyof Ecosystem];
type Entry<Name extends keyof Ecosystem> = NonNullable<Ecosystem[Name]> extends readonly (infer One)[] ? One : never;

export function allOf<Name extends Field<readonly unknown[]>>(field: Name): Entry<Name>[] {
  return [...new Set(ECOSYSTEMS.flatMap((ecosystem) => (ecosystem[field] ?? []) as Entry<Name>[]))];
}

export function valuesOf<Name extends keyof Ecosystem>(field: Name): NonNullable<Ecosystem[Name]>[] {
  return ECOSYSTEMS.flatMap((ecosystem) => (ecosystem[field] == null ? [] : [ecosystem[field]]));
}

export function variablesOf(field: Field<Readonly<Record<string, string>>>): Record<string, string> {
  return Object.assign({}, ...ECOSYSTEMS.map((ecosystem) => ecosystem[field]));
}

export function nodeTypes(kind: NodeKind): string[] {
  return [...new Set(valuesOf("syntax").flatMap((syntax) => syntax.nodeTypes[kind]))];
}

export function ecosystemOf(path: string): Ecosystem | undefined {
  return ECOSYSTEMS.find(({ extensions }) => extensions?.some((extension) => path.endsWith(`.${extension}`)));
}
