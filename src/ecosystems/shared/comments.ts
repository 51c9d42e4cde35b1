export const SLASH_COMMENT: RegExp = /^(\/\/|\/\*((?!\*\/).)*(\*\/)?$|\*( ((?!\*\/).)*)?$|\*+\/$)/;
export const HASH_COMMENT: RegExp = /^#(?![!{])/;
