// For tests that are the page's host: they publish releases, break downloads and go offline.
import { cp, mkdtemp, readFile, readdir, rename, rm, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { launch } from "./browser.js";
import { CONFIG } from "./pastes.js";
import { DIST, Planner } from "./planner.js";
import { serve } from "./server.js";

/** @typedef {import("node:test").TestContext} Test */

export const RELEASE = (await readdir(DIST)).find((name) => /^[0-9a-f]{16}$/.test(name));

/** @type {(t: Test) => Promise<string>} an empty folder that lasts as long as the test */
export async function scratch(t) {
  const folder = await mkdtemp(path.join(os.tmpdir(), "backoff-planner-"));
  t.after(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** @type {(t: Test, options?: object) => Promise<import("playwright-core").BrowserContext>} a new user's browser */
export async function newProfile(t, options) {
  const browser = await launch();
  t.after(() => browser.close());
  const context = await browser.newContext(options);
  context.setDefaultTimeout(20_000);
  return context;
}

/** @type {(profile: import("playwright-core").BrowserContext, url: string) => Promise<Planner>} */
export async function openTab(profile, url) {
  const planner = new Planner(await profile.newPage());
  await planner.page.goto(url);
  return planner;
}

/** @param {Test} t */
export async function newHost(t) {
  const root = await scratch(t);
  /** Replaces the site at a sub-path with the build, under the name of another release if one is given. */
  async function publish(release = RELEASE, subPath = "") {
    const site = path.join(root, subPath);
    for (const name of await readdir(site).catch(() => [])) {
      if (/^[0-9a-f]{16}$/.test(name)) await rm(path.join(site, name), { recursive: true });
    }
    await cp(DIST, site, { recursive: true });
    await rename(path.join(site, RELEASE), path.join(site, release));
    for (const file of ["index.html", "service-worker.js"].map((name) => path.join(site, name))) {
      await writeFile(file, (await readFile(file, "utf8")).replaceAll(RELEASE, release));
    }
  }
  await publish();
  const server = await serve(root, { prefix: "/tools/" });
  let closed;
  // Unlike a browser's offline switch, this surely applies to service workers too.
  const goDown = () => (closed ??= server.close());
  t.after(goDown);
  return { url: server.url, root, publish, goDown };
}

/** @type {(planner: Planner) => Promise<void>} gets an answer from each tab and a file from the page and the worker */
export async function useEveryTab(planner) {
  const uses = {
    async Schedule() {
      await planner.enter({ Retries: "3", Jitter: "Full" });
      await planner.download("Download CSV");
      await planner.download("Download JSON");
    },
    async Deadline() {
      await planner.enter({ Deadline: "1h" });
      await planner.shows("an attempt can take for ever");
    },
    async Recommend() {
      await planner.enter({ "Typical time": "200ms" });
      await planner.button("Use this policy").first().waitFor();
    },
    async Compare() {
      await planner.button("Add a copy of A as B").click();
      await planner.enter({ "Library (B)": "ky" });
      await planner.shows("B waits least");
    },
    Layers: () => planner.shows(/can send \d+ requests/),
    Fleet: () => planner.shows(/recovers/i),
    Export: () => planner.page.locator("#app pre").first().waitFor(),
    async Import() {
      await planner.paste(CONFIG);
      await planner.shows("2 retries, 3 attempts");
    },
  };
  await planner.answer.first().waitFor();
  for (const tab of new Set([...Object.keys(uses), ...(await planner.page.getByRole("tab").allInnerTexts())])) {
    await planner.go(tab);
    await uses[tab]();
    await planner.settled();
  }
}
