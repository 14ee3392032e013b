import { median } from "../statistics.js";
import { open } from "../subjects.js";

const JITTERS = ["none", "full", "equal", "decorrelated"];
const OTHER_TABS = { Deadline: "&deadline=300&outage=60&target=1h", Compare: "&compare=jitter", Layers: "", Fleet: "&policy=mine", Export: "" };
const WARM_UP_EDITS = 30;
/** Lets the page before finish painting, which would otherwise be charged to the next. */
const PAUSE_MS = 100;

/**
 * @typedef {{subject: import("../subjects.js").Subject, policy: import("../subjects.js").Policy}} Case
 * @typedef {Case & {totalMs: number, workMs: number, late: number}} Result
 */

/**
 * The cases take turns, an edit each, so that a busy moment on the machine falls on all alike and the ratios hold.
 * @type {(browser: import("playwright-core").Browser, cases: Case[], samples: number) => Promise<Result[]>}
 */
async function timeInTurns(browser, cases, samples) {
  const runs = [];
  for (const { subject, policy } of cases) {
    const page = await open(browser, subject, policy);
    await page.evaluate((count) => window.probe.editMany(count), WARM_UP_EDITS);
    runs.push({ page, timings: [] });
  }
  for (let round = 0; round < samples; round++) {
    for (const { page, timings } of runs) {
      await page.waitForTimeout(PAUSE_MS);
      timings.push(await page.evaluate(() => window.probe.timeEdit()));
    }
  }
  for (const { page } of runs) await page.close();
  return runs.map(({ timings }, index) => ({
    ...cases[index],
    totalMs: median(timings.map((timing) => timing.totalMs)),
    workMs: median(timings.map((timing) => timing.workMs)),
    late: timings.filter((timing) => timing.late).length,
  }));
}

/** @type {(result: Case) => string} */
function describe({ subject, policy: { retries, jitter } }) {
  return `${subject.name}, ${retries.toLocaleString("en")} retries${jitter ? `, jitter ${jitter}` : ""}`;
}

/** @type {(short: Result, long: Result) => import("../report.js").Row[]} */
function lengthRows(short, long) {
  return [
    { label: describe(short), value: short.totalMs, unit: "ms" },
    { label: describe(long), value: long.totalMs, unit: "ms" },
    { label: "  10,000 retries over 100", value: long.totalMs / short.totalMs, unit: "x", target: { atMost: 2 } },
  ];
}

/** @type {(theirs: Result, all: Result[]) => import("../report.js").Row[]} the first of ours has no jitter */
function peerRows(theirs, all) {
  const { debounceMs } = theirs.subject.probe;
  const over = (ours) => `  over ours, jitter ${ours.policy.jitter}`;
  const rows = [
    { label: describe(theirs), value: theirs.totalMs, unit: "ms" },
    ...all.map((ours) => ({ label: over(ours), value: theirs.totalMs / ours.totalMs, unit: "x", target: { atLeast: 15 } })),
  ];
  if (debounceMs > 0) {
    rows.push(
      { label: `${describe(theirs)}, without its ${debounceMs} ms debounce`, value: theirs.workMs, unit: "ms" },
      { label: over(all[0]), value: theirs.workMs / all[0].totalMs, unit: "x" },
    );
  }
  return rows;
}

/**
 * On the other tabs there is no table, so the clock stops at the answer.
 * @type {(browser: import("playwright-core").Browser, planner: import("../subjects.js").Subject, plain: Result, samples: number) => Promise<import("../report.js").Row[]>}
 */
async function otherTabRows(browser, planner, plain, samples) {
  const subject = { ...planner, probe: { ...planner.probe, table: ".headline" } };
  const rows = [];
  for (const [tab, keys] of Object.entries(OTHER_TABS)) {
    const policy = { retries: 100, more: `&view=${tab.toLowerCase()}${keys}` };
    const [{ totalMs }] = await timeInTurns(browser, [{ subject, policy }], samples);
    rows.push({ label: `The ${tab} tab, over the Schedule tab`, value: totalMs / plain.totalMs, unit: "x", target: { atMost: 2 } });
  }
  return rows;
}

/** @type {import("../main.js").Measure} */
export async function keystroke({ browser, planner, peer, options }) {
  const cases = JITTERS.flatMap((jitter) =>
    [100, 10_000].map((retries) => ({ subject: planner, policy: { retries, jitter } })),
  );
  if (peer) cases.push({ subject: peer, policy: { retries: 100 } });
  const results = await timeInTurns(browser, cases, options.samples);

  const ours = (jitter) => results.filter(({ policy }) => policy.jitter === jitter);
  const rows = JITTERS.flatMap((jitter) => lengthRows(...ours(jitter)));
  if (peer) rows.push(...peerRows(results.at(-1), JITTERS.map((jitter) => ours(jitter)[0])));
  rows.push(...(await otherTabRows(browser, planner, ours("none")[0], options.samples)));
  return {
    title: "Keystroke to updated table and chart",
    rows,
    notes: [
      `Medians of ${options.samples} edits of the first delay, from the input event to the end of layout, without paint.`,
      ...results
        .filter(({ late }) => late > 0)
        .map((result) => `UNDERSTATED: ${describe(result)}. In ${result.late} edits the table changed after the clock stopped.`),
    ],
  };
}
