import { type ParserOptions, type ParserPlugin, parse } from "@babel/parser";

const LENIENT: ParserOptions = {
  sourceType: "unambiguous",
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
  allowUndeclaredExports: true,
  allowNewTargetOutsideFunction: true,
};
const PROPOSALS: ParserPlugin[] = [
  "decoratorAutoAccessors",
  "deprecatedImportAssert",
  "deferredImportEvaluation",
  "sourcePhaseImports",
  "exportDefaultFrom",
];

/** Babel decides, since tree-sitter refuses some valid code and lets some invalid code through. */
export function findSyntaxError(path: string, text: string): number | null {
  if (/\.(vue|svelte)$/.test(path)) return null;
  const lines: number[] = [];
  for (const dialect of dialectsOf(path)) {
    for (const decorators of ["decorators-legacy", "decorators"] as const) {
      try {
        parse(text, { ...LENIENT, plugins: [...dialect, decorators, ...PROPOSALS] });
        return null;
      } catch (error) {
        const { loc, missingPlugin } = error as { loc?: { line: number }; missingPlugin?: unknown };
        // Syntax that only needs another plugin may be what the project's own build turns on.
        if (loc === undefined || missingPlugin !== undefined) return null;
        lines.push(loc.line);
      }
    }
  }
  return Math.max(...lines);
}

function dialectsOf(path: string): ParserPlugin[][] {
  if (path.endsWith(".tsx")) return [["typescript", "jsx"]];
  if (/\.[cm]?ts$/.test(path)) return [[["typescript", { dts: /\.d\.([^./]+\.)?[cm]?ts$/.test(path) }]]];
  return [["jsx"], ["jsx", "flow"]];
}
