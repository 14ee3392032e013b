import { median } from "../statistics.js";
import { open } from "../subjects.js";

export const SAMPLES = 9;
const COUNTS = [100, 1000, 10_000];

/**
 * The median time from an edit until a report from the worker is drawn, after one edit to warm up.
 * @param {import("../main.js").Run} run
 * @param {import("../subjects.js").Policy} policy
 * @param {(page: import("playwright-core").Page) => Promise<number>} timeOne
 */
export async function medianOf({ browser, planner }, policy, timeOne) {
  const page = await open(browser, planner, policy);
  const times = [];
  while (times.length <= SAMPLES) times.push(await timeOne(page));
  await page.close();
  return median(times.slice(1));
}

/** @type {(run: import("../main.js").Run) => Promise<number | undefined>} the peer's keystroke to table */
export async function peerKeystroke({ browser, peer }) {
  if (!peer) return undefined;
  const timeOne = async (page) => (await page.evaluate(() => window.probe.timeEdit())).totalMs;
  return medianOf({ browser, planner: peer }, { retries: 100 }, timeOne);
}

/** @type {import("../main.js").Measure} */
export async function odds(run) {
  const peerMs = await peerKeystroke(run);
  const rows = peerMs ? [{ label: "Peer's plain table, 100 retries", value: peerMs, unit: "ms" }] : [];
  for (const jitter of ["full", "decorrelated"]) {
    let previous;
    for (const retries of COUNTS) {
      const ms = await medianOf(run, { retries, jitter }, (page) => page.evaluate(() => window.probe.timeReport(".figures")));
      rows.push({ label: `Jitter ${jitter}, ${retries.toLocaleString("en")} retries`, value: ms, unit: "ms" });
      if (previous) rows.push({ label: "  over a tenth of the retries", value: ms / previous, unit: "x", target: { atMost: 10 } });
      else if (peerMs) rows.push({ label: "  over the peer's table", value: ms / peerMs, unit: "x", target: { atMost: jitter === "decorrelated" ? 0.5 : 1 } });
      previous = ms;
    }
  }
  return {
    title: "Keystroke to the odds",
    rows,
    notes: [`Medians of ${SAMPLES} edits of the first delay, to the end of layout of the percentiles from the worker.`],
  };
}
