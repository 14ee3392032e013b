import { installProbe } from "../probe.js";
import { throughSlowLink } from "../slow-link.js";
import { median } from "../statistics.js";

/** @typedef {{shown: number, first: number, repeat: number}} Visits milliseconds to the first figures, and to a table that follows typing */

const LINK = { roundTripMs: 150, bitsPerSecond: 1_600_000 };
const ROUNDS = 7;

/** @type {(page: import("playwright-core").Page, url: string) => Promise<number>} */
async function timeToTable(page, url) {
  // Opening and closing tabs keeps the browser busy for a moment, which is neither page's doing.
  await page.waitForTimeout(500);
  await page.goto(url);
  return (await page.waitForFunction(() => window.probe.usableAt, null, { polling: 100 })).jsonValue();
}

/** @type {(browser: import("playwright-core").Browser, subject: import("../subjects.js").Subject) => Promise<Visits>} */
async function visitTwice(browser, subject) {
  const link = await throughSlowLink(subject.url, LINK);
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, reducedMotion: "reduce" });
  try {
    await context.addInitScript(installProbe, subject.probe);
    const page = await context.newPage();
    const first = await timeToTable(page, link.url);
    const shown = await (await page.waitForFunction(() => window.probe.shownAt)).jsonValue();
    await page.waitForLoadState("networkidle");
    await page.evaluate(async () => void ((await navigator.serviceWorker.getRegistration()) && (await navigator.serviceWorker.ready)));
    await page.close();

    // A returning user finds the service worker asleep.
    const later = await context.newPage();
    const session = await context.newCDPSession(later);
    await session.send("ServiceWorker.enable");
    await session.send("ServiceWorker.stopAllWorkers");
    return { shown, first, repeat: await timeToTable(later, link.url) };
  } finally {
    await context.close();
    link.close();
  }
}

/** @type {import("../main.js").Measure} */
export async function visit({ browser, planner, peer }) {
  const subjects = peer ? [planner, peer] : [planner];
  const samples = subjects.map(() => /** @type {Visits[]} */ ([]));
  // In turn, so that a busy spell of the machine slows both.
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, subject] of subjects.entries()) samples[index].push(await visitTwice(browser, subject));
  }
  const times = samples.map((visits) => ({
    shown: median(visits.map(({ shown }) => shown)),
    first: median(visits.map(({ first }) => first)),
    repeat: median(visits.map(({ repeat }) => repeat)),
  }));
  const rows = subjects.flatMap(({ name }, index) => [
    { label: `${name}, first visit, to the opening answer`, value: times[index].shown, unit: "ms" },
    { label: `${name}, first visit`, value: times[index].first, unit: "ms" },
    { label: `${name}, repeat visit`, value: times[index].repeat, unit: "ms" },
  ]);
  if (peer) {
    const [ours, theirs] = times;
    rows.push(
      { label: "The opening answer, over the peer's", value: ours.shown / theirs.shown, unit: "x", target: { atMost: 0.6 } },
      { label: "First visit, over the peer's", value: ours.first / theirs.first, unit: "x", target: { atMost: 1.6 } },
      { label: "The peer's first visit, over the repeat visit", value: theirs.first / ours.repeat, unit: "x", target: { atLeast: 3 } },
    );
  }
  return {
    title: "A visit on a slow connection, to a usable table",
    rows,
    notes: [
      `Medians of ${ROUNDS}, through a proxy that adds ${LINK.roundTripMs} ms to each request and shares ${LINK.bitsPerSecond / 1e6} Mbit/s among them. It gzips both pages alike.`,
      "A repeat visit is a new tab of the same profile. What it may reuse depends on the server's cache headers, unless a service worker answers.",
    ],
  };
}
