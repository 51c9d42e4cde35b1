import { anyOf } from "../ecosystems/patterns";
import { allOf, ecosystemOf } from "../ecosystems/registry";
import { isTestFile } from "./file-kinds";

/** Product code may have a test's name too, as `src/spec/parser.ts` has. */
const DOUBTFUL_FOLDER = /(?<=(^|\/)(src|lib|app|pkg|internal)\/(.*\/)?)specs?\//;
const SIGN_OF_TEST = anyOf([
  /\bassert|\b(describe|it|test|suite|expect|should|mock|fixture)\b[.(]|\btesting\b|\btest_/,
  ...allOf("signsOfTest"),
]);

/** Only the text of such a file can tell whether it is a test. */
export function hasDoubtfulName(path: string): boolean {
  const plain = path.replace(ecosystemOf(path)?.doubtfulEnding ?? /^/, "").replace(DOUBTFUL_FOLDER, "");
  return plain !== path && !isTestFile(plain);
}

/** Product code shows no sign of a test runner. */
export function readsLikeProductCode(path: string, text: string): boolean {
  return !SIGN_OF_TEST.test(text.replace(/\.test\(/g, "")) && (ecosystemOf(path)?.signOfLibrary?.test(text) ?? true);
}
