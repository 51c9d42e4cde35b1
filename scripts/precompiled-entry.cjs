// The build copies this to dist/NAME.cjs. It runs the entry NAME from V8's compiled code, if this Node made any.
const { existsSync, readFileSync } = require("node:fs");
const { pathToFileURL } = require("node:url");
const { Script } = require("node:vm");

const entry = __filename.slice(0, -".cjs".length);
const url = pathToFileURL(`${entry}.js`).href;
const cache = `${entry}-${process.version}-${process.platform}-${process.arch}.cache`;
if (existsSync(cache)) {
  const filename = `${entry}.script`;
  const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData: readFileSync(cache) });
  script.runInThisContext()(require, url, __filename).main();
} else {
  import(url);
}
