/** A line of a `//` or a block comment. */
export const SLASH_COMMENT: RegExp = /^(\/\/|\/\*((?!\*\/).)*(\*\/)?$|\*( ((?!\*\/).)*)?$|\*+\/$)/;
export const HASH_COMMENT: RegExp = /^#(?![!{])/;
