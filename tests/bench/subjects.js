// The pages under measurement, behind one interface so that a measure treats them alike.
import { installProbe } from "./probe.js";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {{retries: number, jitter?: string, more?: string}} Policy with a factor of 2, a cap of 60 s and `more` keys
 *
 * @typedef {object} Subject
 * @property {string} name
 * @property {string} url
 * @property {import("./probe.js").ProbeConfig} probe
 * @property {(page: Page, policy: Policy) => Promise<void>} visit
 */

/** @type {(url: string) => Subject} */
export function plannerSubject(url) {
  return {
    name: "Backoff Planner",
    url,
    probe: { field: "#field-first", table: 'table[aria-label="Schedule"]', unit: "ms", debounceMs: 0 },
    async visit(page, { retries, jitter = "none", more = "" }) {
      await page.goto(`${url}#first=1s&factor=2&cap=60s&retries=${retries}&jitter=${jitter}${more}`);
      await page.locator("#opening").waitFor({ state: "detached" });
      const shown = `${await page.inputValue("#field-retries")}, ${await page.inputValue("#field-jitter")}`;
      if (shown !== `${retries}, ${jitter}`) throw new Error(`Asked for ${retries}, ${jitter}; the page shows ${shown}.`);
    },
  };
}

/**
 * The peer keeps its own opening factor and jitter.
 * @type {(options: import("./options.js").PeerOptions) => Subject}
 */
export function peerSubject({ url, first, retries, cap, table, debounceMs }) {
  return {
    name: "Peer",
    url,
    probe: { field: first, table, unit: "", debounceMs },
    async visit(page, policy) {
      await page.goto(url);
      if (cap) await page.fill(cap, "60000");
      await page.fill(retries, String(policy.retries));
    },
  };
}

/**
 * Opens a subject with an empty cache, and waits until its table is usable and it has gone quiet.
 * @param {import("playwright-core").Browser} browser
 * @param {Subject} subject
 * @param {Policy} [policy] left out, the page keeps its opening state
 * @returns {Promise<Page>}
 */
export async function open(browser, subject, policy) {
  // With reduced motion a chart is drawn at once, inside the measured time, and not over the frames that follow.
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, reducedMotion: "reduce" });
  await page.addInitScript(installProbe, subject.probe);
  await (policy ? subject.visit(page, policy) : page.goto(subject.url));
  await page.locator("#opening").waitFor({ state: "detached" });
  if (!policy?.more) await page.locator(subject.probe.table).locator("td + td").first().waitFor();
  await page.waitForLoadState("networkidle");
  await page.waitForTimeout(2 * subject.probe.debounceMs);
  await page.focus(subject.probe.field);
  return page;
}
