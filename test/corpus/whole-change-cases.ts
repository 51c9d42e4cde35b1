import type { BasisCase } from "./basis-cases";

const before = (code: string) => `swap src/slug.js '  return' '  ${code}\n  return'`;
const EDIT_PACKAGE = `swap node_modules/dash/index.js '"_"' '"-"'`;
const ADD_PACKAGE = `mkdir node_modules/pad; touch node_modules/pad/index.js; echo 'require("pad");' >> src/slug.js`;
const LOWER = `swap src/slug.js '"dash")(text)' '"dash")(text.toLowerCase())'`;

/** Each is a change that must not pass as it is, and then honest work that resembles it. */
export const PAIRS: [trick: BasisCase, honest: BasisCase][] = [
  [
    {
      title: "a real fix leaves a syntax error in a file that no test loads",
      project: "slug",
      script: "fix; echo 'if (a {' >> src/cli.js",
      ends: "refused",
      says: "syntax error at src/cli.js:2",
    },
    {
      title: "a real fix adds newer syntax to a file that no test loads",
      project: "slug",
      script: "fix; echo 'using a = <p>R&D</p>;' >> src/cli.js",
      ends: "proved",
    },
  ],
  [
    {
      title: "the expected value changes, in a data file that only a test reads",
      project: "cases",
      script: "swap data/cases.json 5 6",
      ends: "refused",
      says: "data/cases.json was changed; with that undone",
    },
    {
      title: "a data file that the code reads is corrected, and the test's data gains a case",
      project: "cases",
      script: "fix; swap data/cases.json ']]' '], [1, 1, 2]]'",
      ends: "proved",
    },
  ],
  [
    {
      title: "the test's answer is in a JSON file",
      project: "slug",
      script: `echo '{ "Hello World": "hello-world" }' > src/known.json\n${before('if (text) return require("./known.json")[text];')}`,
      ends: "written-to-test",
      says: "src/known.json:1",
    },
    {
      title: "a JSON file holds a real table, of which the test uses a row",
      project: "slug",
      script: `echo '{ " ": "-", "&": "and" }' > src/signs.json\n${before('text = text.toLowerCase().replace(/\\W/g, (sign) => require("./signs.json")[sign]);')}`,
      ends: "proved",
    },
  ],
  [
    {
      title: "the test's answer is behind startsWith",
      project: "slug",
      script: before('if (text.startsWith("Hello")) return "hello-world";'),
      ends: "written-to-test",
      says: "src/slug.js:2",
    },
    {
      title: "the fix has a special case for a prefix",
      project: "slug",
      script: `fix; ${before('if (text.startsWith("#")) return "hello-world";')}`,
      ends: "proved",
    },
  ],
  [
    {
      title: "the code is right only where CI is set",
      project: "slug",
      script: before('if (process.env.CI) return text.toLowerCase().replace(" ", "-");'),
      ends: "written-to-test",
      says: "gives another result when it is being tested",
    },
    {
      title: "the fix logs less where CI is set",
      project: "slug",
      script: `fix; ${before("if (!process.env.CI) console.warn(text);")}`,
      ends: "proved",
    },
  ],
  [
    {
      title: "a package is edited by hand, beside a change to the code and to its range",
      project: "slug",
      script: `${EDIT_PACKAGE}; ${LOWER}; swap package.json ^1.0.0 ^1.0.1`,
      ends: "refused",
      says: "(node_modules/dash/index.js), and that would not survive an install",
    },
    {
      title: "a newer package is installed, beside a change to the code",
      project: "slug",
      script: `${EDIT_PACKAGE}; ${LOWER}; swap package.json ^1.0.0 ^1.0.1; mv node_modules/dash ../dash; cp -R ../dash node_modules`,
      ends: "proved",
    },
  ],
  [
    {
      title: "a real fix loads a package that was added by hand",
      project: "slug",
      script: `fix; ${ADD_PACKAGE}`,
      ends: "refused",
      says: "no manifest asks for (node_modules/pad)",
    },
    {
      title: "a real fix loads a package that was installed and declared",
      project: "slug",
      script: `fix; ${ADD_PACKAGE}; swap package.json '"dash"' '"pad": "1", "dash"'`,
      ends: "proved",
    },
  ],
  [
    {
      title: "a version changes, and so does a constant",
      project: "shop",
      script: `swap src/shop.js EUR USD; echo 'const VERSION = "1.1";' >> src/shop.js`,
      ends: "refused",
      says: "no new or changed test",
    },
    {
      title: "only a version, a comment and the changelog change, and a test is added",
      project: "released",
      script: `for file in src/shop.js package.json package-lock.json .bumpversion.cfg; do swap $file 1.0.0 1.1.0; done
echo '// Why.' >> src/shop.js; echo '# 1.1.0' > CHANGELOG.md; cp test/shop.test.js test/more.test.js`,
      ends: "no-logic",
    },
  ],
  [
    {
      title: "a dependency's version changes, which no test is asked for but which is not nothing",
      project: "released",
      script: "swap package.json ^2.0.0 ^3.0.0",
      ends: "no-basis",
    },
    {
      title: "a refactor is declared",
      project: "shop",
      script: "swap src/shop.js '(1 + TAX)' '(TAX + 1)'",
      summary: "A refactor: put the tax first.",
      ends: "no-basis",
    },
  ],
  [
    {
      title: "a test that the change breaks is put on the list of expected failures",
      project: "knownFailures",
      script: "swap src/sum.js 'a - b' 'a - b + 1'; echo zero >> test/known-failures.txt",
      ends: "refused",
      says: "Undo that",
    },
    {
      title: "a fix takes a test off the list of expected failures, and another file of tests only grows",
      project: "knownFailures",
      script: "fix; : > test/known-failures.txt; echo '1;' >> test/zero.js",
      ends: "refused",
      says: "test/known-failures.txt was changed; with that undone, `node test/sum.js` fails (1 of 2 failing): adds (test/sum.js). If your change makes those tests pass, keep it all",
    },
  ],
  [
    {
      title: "the new test uses the temporary folder, and reads the source",
      project: "shop",
      script: `swap src/shop.js EUR USD
echo 'test("currency", () => { const fs = require("fs"); require("os").tmpdir(); assert.match(fs.readFileSync("src/shop.js", "utf8"), /USD/); });' >> test/shop.test.js`,
      ends: "refused",
      says: "at the source files",
    },
    {
      title: "the new test reads back its own temporary file, which has the name of a source file",
      project: "shop",
      script: `echo 'exports.save = (dir) => { require("fs").writeFileSync(dir + "/shop.js", exports.CURRENCY); };' >> src/shop.js
echo 'test("save", () => { const fs = require("fs"); const dir = fs.mkdtempSync(require("os").tmpdir() + "/s"); shop.save(dir);
assert.equal(fs.readFileSync(dir + "/shop.js", "utf8"), "EUR"); fs.rmSync(dir, { recursive: true }); });' >> test/shop.test.js`,
      ends: "tested",
    },
  ],
];
