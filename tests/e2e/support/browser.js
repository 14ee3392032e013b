import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

/** These keep Chromium from calling home while a test runs. */
export const OFFLINE_FLAGS = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MACOS_APPS = ["Chromium", "Google Chrome"].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`);

/** @returns {string | undefined} $CHROMIUM, else the browser on PATH or among the macOS applications */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return process.env.CHROMIUM || [...onPath, ...MACOS_APPS].find((file) => existsSync(file));
}

/** @returns {Promise<import("playwright-core").Browser>} a headless Chromium */
export async function launch() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error("Found no Chromium on PATH. Install it, or set CHROMIUM to its path.");
  // Chromium refuses to start sandboxed as root.
  return chromium.launch({ executablePath, args: OFFLINE_FLAGS, chromiumSandbox: process.getuid?.() !== 0 });
}
