import { execFileSync } from "node:child_process";
import { median } from "../statistics.js";
import { open } from "../subjects.js";
import { medianOf, peerKeystroke } from "./odds.js";

const FLEET = { retries: 8, more: "&view=fleet&seeds=1" };
const TRIALS = 2000;
const REPEATS = 3;
/** A browser, a gateway and an SDK that each make 3 attempts, through an outage of 2 minutes. */
const INCIDENT = "policy=layers&first=100ms&retries=2&jitter=full&l1.timeout=10&l2.timeout=3&l3.timeout=1&down_for=2min";

/**
 * Runs a case in a fresh worker of its own, so that its time and memory are its alone.
 * @param {import("playwright-core").Page} page one that has started a worker, which tells the script's address
 * @param {string} link
 * @returns {Promise<{ms: number, megabytes: number, blocks: object[]}>}
 */
async function inWorker(page, link) {
  const started = page.waitForEvent("worker");
  const result = await page.evaluate(
    async ([script, inputs]) => {
      const worker = (window.benchWorker = new Worker(script));
      const next = (isWanted) =>
        new Promise((resolve, reject) => {
          worker.onmessage = ({ data }) => isWanted(data) && resolve(data);
          worker.onerror = (event) => reject(new Error(event.message));
        });
      await next(() => true);
      const startedAt = performance.now();
      worker.postMessage({ job: "Fleet", inputs });
      const reply = await next((data) => data.Report ?? data.Refused);
      if (reply.Refused) throw new Error(reply.Refused.headline);
      return { ms: performance.now() - startedAt, blocks: reply.Report };
    },
    [page.workers()[0].url(), [...new URLSearchParams(link)]],
  );
  // Wasm memory never shrinks, so its size now is its peak.
  const bytes = await (await started).evaluate("wasm_bindgen.initSync().memory.buffer.byteLength");
  await page.evaluate(() => window.benchWorker.terminate());
  const { headline } = result.blocks[0].Answer[1];
  if (headline.startsWith("Cannot tell")) throw new Error(`${link}: ${headline}`);
  return { ...result, megabytes: bytes / 1e6 };
}

/** @type {typeof inWorker} with the median time */
async function repeated(page, link) {
  const runs = [];
  while (runs.length < REPEATS) runs.push(await inWorker(page, link));
  return { ...runs[0], ms: median(runs.map((run) => run.ms)) };
}

/** @type {(command: string) => number} the calls that it prints last, over the CPU seconds that it used */
function peerCallsPerSecond(command) {
  const lines = execFileSync("bash", ["-c", `(${command}) && times`], { encoding: "utf8" }).trim().split("\n");
  const seconds = [...lines.at(-1).matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, m, s]) => sum + 60 * m + Number(s), 0);
  const calls = Number(lines.at(-3));
  if (!(calls > 0)) throw new Error("--simulator must print the number of calls that it simulated, as its last line.");
  return calls / seconds;
}

/** @type {(page: import("playwright-core").Page, command?: string) => Promise<import("../report.js").Row[]>} */
async function contention(page, command) {
  const { ms, blocks } = await repeated(page, `scenario=contention&trials=${TRIALS}`);
  const means = blocks.find((block) => block.Chart).Chart.series.flatMap((series) => series.points);
  const ours = (means.reduce((sum, point) => sum + point.mean, 0) * TRIALS) / (ms / 1000);
  const rows = [{ label: "Contention: calls a second, on one thread", value: ours, unit: "" }];
  if (!command) return rows;
  const theirs = peerCallsPerSecond(command);
  return [
    ...rows,
    { label: "The other simulator: calls a CPU second", value: theirs, unit: "" },
    { label: "  ours over theirs", value: ours / theirs, unit: "x", target: { atLeast: 100 } },
  ];
}

/** @type {(page: import("playwright-core").Page, label: string, small: string, large: string) => Promise<import("../report.js").Row[]>} */
async function tenfold(page, label, small, large) {
  const [one, ten] = [await repeated(page, small), await repeated(page, large)];
  return [
    { label, value: ten.ms, unit: "ms" },
    { label: "  time over that of a tenth", value: ten.ms / one.ms, unit: "x", target: { atMost: 15 } },
    { label: "  peak memory", value: ten.megabytes, unit: "MB" },
    { label: "  peak memory of a tenth", value: one.megabytes, unit: "MB" },
  ];
}

/** @type {(page: import("playwright-core").Page) => Promise<import("../report.js").Row[]>} */
async function incident(page) {
  const metastable = await repeated(page, "scenario=metastable");
  const [small, large] = [await repeated(page, `${INCIDENT}&load=4k&capacity=5k`), await repeated(page, `${INCIDENT}&load=1M&capacity=1.25M`)];
  return [
    { label: "Metastable: the verdict of five runs", value: metastable.ms, unit: "ms" },
    { label: "An incident of three layers, at 4,000 requests a second", value: small.ms, unit: "ms" },
    { label: "  over metastable", value: small.ms / metastable.ms, unit: "x", target: { atMost: 5 } },
    { label: "The same at 1,000,000 a second", value: large.ms, unit: "ms" },
    { label: "  over that at 4,000", value: large.ms / small.ms, unit: "x", target: { atMost: 2 } },
    { label: "  peak memory", value: large.megabytes, unit: "MB", target: { atMost: 300 } },
  ];
}

/** @type {import("../main.js").Measure} */
export async function fleet(run) {
  let load = 270;
  const editLoad = (page) => page.evaluate((text) => window.probe.timeReport(".plot", "#field-load", text), String(++load));
  const [ms, peerMs] = [await medianOf(run, FLEET, editLoad), await peerKeystroke(run)];
  const rows = [{ label: "Metastable: an edit to redrawn charts, first seed", value: ms, unit: "ms" }];
  if (peerMs) rows.push({ label: "  over the peer's keystroke to table", value: ms / peerMs, unit: "x", target: { atMost: 1 } });

  const page = await open(run.browser, run.planner, FLEET);
  await page.locator(".plot").first().waitFor();
  const steady = "seeds=1&simulate=all&down_for=&duration=";
  const burst = "seeds=1&policy=mine&cap=30&retries=5&jitter=full&arrivals=burst&capacity=&down_at=0&down_mode=reject&clients=";
  rows.push(
    ...(await incident(page)),
    ...(await contention(page, run.options.simulator)),
    ...(await tenfold(page, "A steady stream for 20,000 s", `${steady}2000`, `${steady}20000`)),
    ...(await tenfold(page, "A burst of 1,000,000 clients", `${burst}100000`, `${burst}1000000`)),
  );
  await page.close();
  return {
    title: "The fleet simulator",
    rows,
    notes: [`Runs in a fresh worker are medians of ${REPEATS}, by the wall clock. "About ten times" is taken as at most 15.`],
  };
}
