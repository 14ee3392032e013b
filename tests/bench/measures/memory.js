import { open } from "../subjects.js";

/** Compiled code and the engine's caches move the heap a little, even when nothing leaks. */
const FLAT = { atMost: 1.1 };
const WARM_UP_SHARE = 0.1;

/** @typedef {import("playwright-core").CDPSession} Session */

/** @type {(session: Session) => Promise<number>} */
async function wasmBytes(session) {
  const objectGroup = "wasm";
  const prototype = await session.send("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype", objectGroup });
  const { objects } = await session.send("Runtime.queryObjects", { prototypeObjectId: prototype.result.objectId, objectGroup });
  const { result } = await session.send("Runtime.callFunctionOn", {
    objectId: objects.objectId,
    functionDeclaration: "function () { return this.reduce((sum, memory) => sum + memory.buffer.byteLength, 0); }",
    returnByValue: true,
  });
  await session.send("Runtime.releaseObjectGroup", { objectGroup });
  return result.value;
}

/** @type {(page: import("playwright-core").Page, session: Session, edits: number) => Promise<import("../report.js").Row[]>} */
async function readAfter(page, session, edits) {
  await page.evaluate((count) => window.probe.editMany(count), edits);
  // Pending timers and frames still hold what the last edits made.
  await page.waitForTimeout(1000);
  const wasm = await wasmBytes(session);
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
