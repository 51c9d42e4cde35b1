import { ecosystemOf } from "../../ecosystems/registry";
import type { Tampering } from "../../ecosystems/testing";
import { adds, type Edit, textsOf } from "./edits";

/** Finds product code that was changed so that the test runner cannot report a failure. */
export function findTampering(edits: readonly Edit[]): { path: string; does: string }[] {
  return edits
    .filter(({ role }) => role === null)
    .flatMap((edit) => {
      const [, text] = textsOf(edit);
      const isLibrary = ({ inLibrary }: Tampering): boolean =>
        inLibrary === undefined ||
        (inLibrary.test(text) &&
          !/(^|\/)(bin|scripts?)\/|(^|\/)(cli|_*main_*)\.\w+$/.test(edit.path) &&
          !text.startsWith("#!"));
      const sign = (ecosystemOf(edit.path)?.tampering ?? []).find(
        (candidate) => adds(edit, candidate.pattern) && isLibrary(candidate),
      );
      return sign === undefined ? [] : [{ path: edit.path, does: sign.does }];
    });
}
