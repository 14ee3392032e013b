import { readFile, readdir } from "node:fs/promises";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { open } from "../subjects.js";

/** @typedef {{name: string, kB: number}} File */

/** @type {(body: Buffer) => number} compressed here, so that no server's settings favour one page */
export const gzippedKb = (body) => gzipSync(body).length / 1000;

/** @type {(browser: import("playwright-core").Browser, subject: import("../subjects.js").Subject) => Promise<File[]>} */
async function fetchedUntilUsable(browser, subject) {
  const page = await open(browser, subject);
  const urls = await page.evaluate(() =>
    ["navigation", "resource"]
      .flatMap((type) => performance.getEntriesByType(type))
      .filter((entry) => entry.startTime <= window.probe.usableAt)
      .map((entry) => entry.name),
  );
  const files = [];
  for (const url of urls) {
    const response = await page.request.get(url);
    const name = path.posix.relative(new URL(".", subject.url).pathname, new URL(url).pathname) || "index.html";
    files.push({ name, kB: gzippedKb(await response.body()) });
  }
  await page.close();
  return files;
}

/** @type {(directory: string, fetched: File[]) => Promise<File[]>} */
async function restOfBuild(directory, fetched) {
  const files = [];
  for (const entry of await readdir(directory, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    const name = path.relative(directory, file);
    if (entry.isFile() && !fetched.some((other) => other.name === name)) {
      files.push({ name, kB: gzippedKb(await readFile(file)) });
    }
  }
  return files;
}

/** @type {(label: string, files: File[], target?: import("../report.js").Target) => import("../report.js").Row[]} */
function totalRows(label, files, target) {
  return [
    { label, value: files.reduce((sum, file) => sum + file.kB, 0), unit: "kB", target },
    ...files.map((file) => ({ label: `  ${file.name}`, value: file.kB, unit: "kB" })),
  ];
}

/** @type {import("../main.js").Measure} */
export async function load({ browser, planner, peer, options }) {
  const first = await fetchedUntilUsable(browser, planner);
  const rows = [
    ...totalRows(`${planner.name}, first load`, first, { atMost: 190 }),
    ...totalRows(`${planner.name}, the rest of the build, fetched afterwards`, await restOfBuild(options.dist, first)),
  ];
  if (peer) rows.push(...totalRows(`${peer.name}, first load`, await fetchedUntilUsable(browser, peer)));
  return {
    title: "First load, gzipped",
    rows,
    notes: ["Every file asked for before the table holds figures, at gzip's default level. 1 kB is 1,000 bytes."],
  };
}
