/** `Type` with no field that can be assigned, and no list, map or set among its fields that can be changed. */
export type Frozen<Type> = { readonly [Key in keyof Type]: FrozenField<Type[Key]> };

type FrozenField<Field> =
  Field extends Map<infer Key, infer Value>
    ? ReadonlyMap<Key, Readonly<Value>>
    : Field extends Set<infer Value>
      ? ReadonlySet<Value>
      : Field extends (infer Entry)[]
        ? readonly Readonly<Entry>[]
        : Readonly<Field>;
