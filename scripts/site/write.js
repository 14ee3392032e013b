// Usage: write.js PAGE FOLDER SITE
//
// Makes the site from Trunk's index.html and the folder of the other compiled files. See docs/hosting.md.
import { createHash } from "node:crypto";
import { mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { transform } from "esbuild";
import { prerender } from "./prerender.js";
import { replaceOnce } from "./replace.js";

/** @typedef {Map<string, Buffer>} Files by name */

const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
  "base-uri 'none'; form-action 'none'";

/** @type {(bytes: Buffer | string) => string} */
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** @type {(name: string) => Promise<string>} */
const source = (name) => readFile(new URL(`../../src/bin/${name}`, import.meta.url), "utf8");

/** @type {(script: string, constants?: Record<string, unknown>) => Promise<Buffer>} with those constants set */
async function minified(script, constants = {}) {
  for (const [name, value] of Object.entries(constants)) {
    script = replaceOnce(script, new RegExp(`const ${name} = .*;`), () => `const ${name} = ${JSON.stringify(value)};`);
  }
  return Buffer.from((await transform(script, { minify: true, charset: "utf8", target: "es2022" })).code);
}

/**
 * wasm-bindgen ends the name of each import with a hash, which gzip cannot shrink. This puts a serial number of the same
 * length in its place, in the page's script and its wasm alike. It saves 4 kB.
 * @param {Files} files
 */
function numberImports(files) {
  /** @type {Map<string, string[]>} */
  const hashes = new Map();
  /** @type {(whole: string, name: string, hash: string) => string} */
  function numbered(_, name, hash) {
    const known = [...new Set([...(hashes.get(name) ?? []), hash])];
    hashes.set(name, known);
    return name + String(known.indexOf(hash) + 1).padStart(hash.length, "0");
  }
  for (const [name, bytes] of files) {
    if (!/^(page|split_)/.test(name)) continue;
    files.set(name, Buffer.from(bytes.toString("latin1").replace(/(__wbg_\w+?_)([0-9a-f]{16})/g, numbered), "latin1"));
  }
  if (hashes.size === 0) throw new Error("Found no import with a hash. Has wasm-bindgen renamed them?");
}

/** @type {(folder: string) => Promise<Files>} */
async function releaseFiles(folder) {
  /** @type {Files} */
  const files = new Map();
  for (const name of (await readdir(folder)).sort()) files.set(name, await readFile(path.join(folder, name)));
  numberImports(files);
  files.set("offline.js", Buffer.from(await source("offline.js")));
  /** @type {Record<string, Record<string, unknown>>} */
  const constants = {
    "start.js": { IS_RELEASE: true },
    "worker_loader.js": { GRAMMARS_BYTES: (await readFile(path.join(folder, "grammars_bg.wasm"))).length },
  };
  for (const [name, bytes] of files) {
    if (name.endsWith(".js")) files.set(name, await minified(bytes.toString(), constants[name]));
  }
  return files;
}

/** @type {(page: string, opening: string) => string} */
function completed(page, opening) {
  // Here and not in index.html, because `trunk serve` adds an inline script.
  page = replaceOnce(page, /<meta charset=[^>]*>/, (meta) => `${meta}<meta http-equiv=Content-Security-Policy content="${POLICY}">`);
  // Under such a policy Chromium does not look past a script that blocks, so the preloads must come before it.
  const script = "<script src=./start.js></script>";
  page = replaceOnce(page, new RegExp(script), () => "<link rel=modulepreload href=./__wasm_split.js>");
  page = replaceOnce(page, /<\/head>/, (end) => script + end);
  return replaceOnce(page, /<div id=opening>/, (start) => start + opening);
}

const [pagePath, folder, site] = process.argv.slice(2);
const files = await releaseFiles(folder);
const page = completed(await readFile(pagePath, "utf8"), await prerender(folder));
const serviceWorker = await source("service-worker.js");
const hashes = Object.fromEntries([...files].map(([name, bytes]) => [name, sha256(bytes)]));
// The parts call each other by number, so a page must never be handed those of another release.
const release = sha256(JSON.stringify([hashes, page, serviceWorker])).slice(0, 16);
const linked = page.replace(/(?<=(href|src)="?\.\/)/g, `${release}/`);
if (!linked.includes(`${release}/page_bg.wasm`)) throw new Error("The page does not link to its wasm.");

await rm(site, { recursive: true, force: true });
await mkdir(path.join(site, release), { recursive: true });
for (const [name, bytes] of files) await writeFile(path.join(site, release, name), bytes);
await writeFile(path.join(site, "index.html"), linked);
await writeFile(path.join(site, "service-worker.js"), await minified(serviceWorker, { RELEASE: release, FILES: hashes }));
