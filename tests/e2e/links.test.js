import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { task } from "./support/planner.js";

const kept = JSON.parse(await readFile(new URL("../data/links.json", import.meta.url), "utf8"));

// The kept results come from native runs, so this also holds wasm to the same bits.
task("the browser's simulator and odds give the kept results", async (open) => {
  const fleets = kept.filter(({ results }) => results.timeline);
  const sampled = kept.filter(({ link }) => link.includes("jitter=decorrelated") && !link.includes("view="));
  assert.ok(fleets.length > 0 && sampled.length > 0);

  for (const { link, results } of fleets) {
    const rows = (await (await open(link)).download("Download timeline")).trim().split("\r\n").slice(1);
    const sums = [1, 2, 3, 4].map((column) => rows.reduce((sum, row) => sum + Number(row.split(",")[column]), 0));
    assert.deepEqual(sums, results.timeline, link);
  }
  for (const { link, results } of sampled) {
    assert.deepEqual(JSON.parse(await (await open(link)).download("Download JSON")).total_wait_s, results.total_wait_s, link);
  }
});
