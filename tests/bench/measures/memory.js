import { open } from "../subjects.js";

/** Compiled code and the engine's caches move the heap a little, even when nothing leaks. */
const FLAT = { atMost: 1.1 };
const WARM_UP_SHARE = 0.1;

/** @typedef {import("playwright-core").CDPSession} Session */

/** @type {(page: import("playwright-core").Page) => Promise<number>} 0 for a page without our module */
function wasmBytes(page) {
  return page.evaluate(async () => {
    const script = performance.getEntriesByType("resource").find(({ name }) => name.endsWith("/page.js"));
    // Once it has started, the module's initialiser only hands back its exports.
    return script ? (await import(script.name)).initSync().memory.buffer.byteLength : 0;
  });
}

/** @type {(page: import("playwright-core").Page, session: Session, edits: number) => Promise<import("../report.js").Row[]>} */
async function readAfter(page, session, edits) {
  await page.evaluate((count) => window.probe.editMany(count), edits);
  // Pending timers and frames still hold what the last edits made.
  await page.waitForTimeout(1000);
  const wasm = await wasmBytes(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
  return [
    { label: "JS heap", value: usedSize / 1000, unit: "kB" },
    { label: "wasm memory", value: wasm / 1000, unit: "kB" },
    { label: "DOM nodes", value: nodes, unit: "" },
    { label: "event listeners", value: jsEventListeners, unit: "" },
  ];
}

/** @type {import("../main.js").Measure} */
export async function memory({ browser, planner, peer, options: { edits } }) {
  const warmUp = Math.ceil(edits * WARM_UP_SHARE);
  const rows = [];
  for (const subject of peer ? [planner, peer] : [planner]) {
    const page = await open(browser, subject, { retries: 100 });
    const session = await page.context().newCDPSession(page);
    const before = await readAfter(page, session, warmUp);
    const after = await readAfter(page, session, edits);
    await page.close();
    before.forEach((start, index) => {
      const end = after[index];
      if (end.value === 0 && start.value === 0) return;
      rows.push(
        { ...start, label: `${subject.name}, ${start.label}, after warm-up` },
        { ...end, label: `${subject.name}, ${end.label}, after ${edits.toLocaleString("en")} edits` },
        { label: "  after over before", value: end.value / start.value, unit: "x", target: subject === planner ? FLAT : undefined },
      );
    });
  }
  return {
    title: "Memory",
    rows,
    notes: [`At 100 retries, after garbage collection, without workers. The warm-up is ${warmUp.toLocaleString("en")} edits.`],
  };
}
