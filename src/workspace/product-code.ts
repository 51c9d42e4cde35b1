import { isTestFile } from "./file-kinds";

/** Names that tests have, but so does product code: `ab-test.ts`, `api-spec.js`, `src/spec/parser.ts`. */
const DOUBTFUL_ENDING = /(-test|[-_]spec)(?=\.[cm]?[jt]sx?$)/;
const DOUBTFUL_FOLDER = /(?<=(^|\/)(src|lib|app|pkg|internal)\/(.*\/)?)specs?\//;
const SIGN_OF_TEST =
  /\bassert|\b(describe|it|test|suite|expect|should|mock|fixture)\b[.(]|\b(vitest|jest|mocha|chai|sinon|tape?|ava|qunit|pytest|unittest|testing|RSpec|junit)\b|node:test|\btest_|#\[(cfg\()?test|@Test/;

/** Only the text of such a file can tell whether it is a test. */
export function hasDoubtfulName(path: string): boolean {
  const plain = path.replace(DOUBTFUL_ENDING, "").replace(DOUBTFUL_FOLDER, "");
  return plain !== path && !isTestFile(plain);
}

/** Product code shows no sign of a test runner. In JavaScript it also exports something, which a test script does not. */
export function readsLikeProductCode(path: string, text: string): boolean {
  return (
    !SIGN_OF_TEST.test(text.replace(/\.test\(/g, "")) && (!/\.[cm]?[jt]sx?$/.test(path) || /\bexports?\b/.test(text))
  );
}
