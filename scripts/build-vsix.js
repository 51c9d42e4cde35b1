// Packs the VS Code extension with the built goal-shell. A .vsix is a zip with two XML files, made here because
// vsce needs Node 22, and brings the Azure SDK and native modules into every `npm ci`.
import { createWriteStream, readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { Resvg } from "@resvg/resvg-js";
import { build } from "esbuild";
import { ZipFile } from "yazl";
import { rawText } from "./raw-text.js";

const root = fileURLToPath(new URL("..", import.meta.url));
/** The packages that the bundle leaves out, and what each needs at run time. */
const CARRIED = {
  blessed: /^(?:lib|usr|vendor)\//,
  "node-pty": /^(?:lib|prebuilds)\/.*(?<!\.pdb|\.map|\.test\.js)$/,
  "node-sqlite3-wasm": /^dist\//,
};
const CONTENT_TYPES = {
  ".json": "application/json",
  ".md": "text/markdown",
  ".png": "image/png",
  ".txt": "text/plain",
};

const { MANIFEST } = await import(`data:text/javascript,${encodeURIComponent(await bundle("manifest.ts", "esm"))}`);
const files = new Map([
  ["extension.vsixmanifest", vsixManifest(MANIFEST)],
  ["extension/package.json", JSON.stringify(MANIFEST, null, 2)],
  ["extension/extension.cjs", await bundle("extension.ts", "cjs")],
  [
    "extension/icon.png",
    new Resvg(read("config/vscode/icon.svg"), { font: { loadSystemFonts: false } }).render().asPng(),
  ],
  ["extension/README.md", read("config/vscode/README.md")],
  ["extension/LICENSE.txt", read("LICENSE")],
]);
carry("dist", /\.(js|json|wasm)$|landlock-run-/);
for (const [name, needed] of Object.entries(CARRIED)) {
  carry(`node_modules/${name}`, needed);
  carry(`node_modules/${name}`, /^(?:package\.json|LICENSE)$/);
}
files.set("[Content_Types].xml", contentTypes([...files.keys()]));

const output = resolve(process.argv[2] ?? join(root, `${MANIFEST.name}-${MANIFEST.version}.vsix`));
const zip = new ZipFile();
for (const [path, content] of files) {
  // On macOS node-pty starts every program through its helper.
  zip.addBuffer(Buffer.from(content), path, {
    mode: /\/(spawn-helper|landlock-run-[^/]+)$/.test(path) ? 0o100755 : 0o100644,
  });
}
zip.end();
await pipeline(zip.outputStream, createWriteStream(output));
console.log(`${output} (${files.size} files, ${(statSync(output).size / 1e6).toFixed(1)} MB)`);

async function bundle(entry, format) {
  const { outputFiles } = await build({
    entryPoints: [join(root, "src/integrations/vscode", entry)],
    bundle: true,
    write: false,
    minifyWhitespace: true,
    minifySyntax: true,
    format,
    platform: "node",
    target: "node20.19",
    mainFields: ["module", "main"],
    external: ["vscode", "typescript", ...Object.keys(CARRIED)],
    ...(format === "cjs" && {
      define: { "import.meta.url": "__moduleUrl" },
      banner: { js: '"use strict";const __moduleUrl=require("node:url").pathToFileURL(__filename).href;' },
    }),
    plugins: [rawText],
    logLevel: "warning",
  });
  return outputFiles[0].text;
}

function carry(folder, wanted) {
  for (const name of readdirSync(join(root, folder), { recursive: true }).sort()) {
    const path = name.replaceAll(sep, "/");
    if (wanted.test(path) && statSync(join(root, folder, name)).isFile())
      files.set(`extension/${folder}/${path}`, read(join(folder, name)));
  }
}

function vsixManifest(manifest) {
  const values = { ...manifest, engine: manifest.engines.vscode };
  const escaped = (value) => String(value).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return String(read("config/vscode/extension.vsixmanifest")).replace(/{{(\w+)}}/g, (_, key) => escaped(values[key]));
}

function contentTypes(paths) {
  const typeOf = (path) => `ContentType="${CONTENT_TYPES[extname(path)] ?? "application/octet-stream"}"`;
  const entries = paths.map((path) =>
    extname(path)
      ? `<Default Extension="${extname(path)}" ${typeOf(path)}/>`
      : `<Override PartName="/${path}" ${typeOf(path)}/>`,
  );
  const namespace = "http://schemas.openxmlformats.org/package/2006/content-types";
  return `<?xml version="1.0" encoding="utf-8"?>\n<Types xmlns="${namespace}">${[...new Set(entries)].join("")}</Types>\n`;
}

function read(path) {
  return readFileSync(join(root, path));
}
