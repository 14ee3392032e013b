import assert from "node:assert/strict";
import { PHONE, task } from "./support/planner.js";

task("nested retries: how many requests do an app and its SDK send?", async (open) => {
  const planner = await open("attempts=4&view=layers");
  await planner.shows("can send 64 requests");
  await planner.enter({ "Layers of retries": "2", "Waits (layer 2)": "openai" });
  await planner.shows("can send 12 requests");
  await planner.enter({ "Count (layer 2)": "5 retries" });
  await planner.shows("can send 24 requests");
});

task("learns that a policy makes an outage worse and what fixes it, and sends the link", async (open) => {
  const planner = await open("retries=2&view=fleet&seeds=2");
  await planner.shows("Never recovers: 560 attempts a second against a capacity of 300.");
  await planner.shows("This is the scenario’s example policy, not yours");
  await planner.button("Run my policy").click();
  await planner.shows("Never recovers: 840 attempts a second");
  await planner.button("What would fix it?").click();
  await planner.shows("The retries make this worse.");

  const colleague = await open(await planner.copy("Copy link"));
  await colleague.shows("The retries make this worse.");
  const timeline = await planner.download("Download timeline");
  assert.match(timeline, /^time_s,requests,attempts,successes,queue\r\n0,/);
  assert.equal(await colleague.download("Download timeline"), timeline);
});

task("lets a run that is too short go on, and applies the best remedy", async (open) => {
  const planner = await open("view=fleet&seeds=1&duration=40s");
  await planner.shows("Too short to tell");
  await planner.settled();
  await planner.button("Run until it settles").click();
  await planner.shows("Never recovers");
  await planner.button("What would fix it?").click();
  await planner.shows("does best: it recovers");
  await planner.settled();
  await planner.button("Apply").first().click();
  await planner.shows("It recovered in 1 of 1 run.");
});

task("a long run shows progress, can be stopped, and gives way to an edit", async (open) => {
  const planner = await open("view=fleet&load=40000&capacity=41000&simulate=all");
  await planner.page.getByRole("progressbar").waitFor();
  await planner.button("Stop").click();
  await planner.shows("Stopped.");
  await planner.button("Run again").click();
  await planner.page.getByRole("progressbar").waitFor();
  await planner.enter({ Load: "100" });
  await planner.shows("Recovers at once.");
});

task("a worker that dies is reported, and another is started", async (open) => {
  const planner = await open("view=fleet&seeds=1");
  await planner.settled();
  await planner.page.workers()[0].evaluate(() => (self.onmessage = () => WebAssembly.Module.exports(null)));
  await planner.enter({ Load: "101" });
  await planner.shows("The background calculation stopped.");
  await planner.enter({ Load: "100" });
  await planner.shows("Recovers after");
}, { tolerates: /WebAssembly.Module/ });

task("replays an incident through three layers, and sets a fix beside it", async (open) => {
  const planner = await open("first=100ms&retries=2&jitter=full&view=layers");
  for (const [layer, name, timeout] of [[1, "browser", "20s"], [2, "gateway", "4s"], [3, "SDK", "1s"]]) {
    await planner.enter({ [`Name (layer ${layer})`]: name, [`Timeout (layer ${layer})`]: timeout });
  }
  await planner.shows("Only at gateway");
  await planner.settled();
  assert.match(await planner.copy("Copy Markdown"), /can send 27 requests[^]*\| Only at gateway \| 3 \|[^]*Name \(layer 2\) = gateway[^]*l2\.name=gateway/);

  await planner.go("Fleet");
  await planner.enter({ Load: "4k", Capacity: "5,000", "Outage lasts": "2min" });
  await planner.shows("Never recovers: 110,000 attempts a second against a capacity of 5,000.");
  await planner.shows("Most load");
  await planner.button("Pin as before").click();
  await planner.button("What would fix it?").click();
  await planner.shows("Retries only at gateway");
  await planner.settled();
  await planner.button("Apply: No retries").click();
  await planner.shows(/^Before: Never recovers.* Now: Recovers after about (7 min 5\d s|8 min)/);

  const colleague = await open(await planner.copy("Copy link"));
  await colleague.shows("Count (gateway) from empty to “1 attempt”");
  await colleague.shows("Attempts before");
  await planner.button("Undo").click();
  await planner.shows("This run is pinned");
});

task("adds an imported policy to the stack", async (open) => {
  const planner = await open("layers=1&l1.calls=2&view=import");
  await planner.paste("retry_policy:\n  retry_on: 5xx\n  num_retries: 4\n");
  await planner.button("Add as layer 2").click();
  await planner.shows("That is 2 × 5 attempts.");
});

task("keeps the chart and the field in view together", async (open) => {
  for (const screen of [{ viewport: { width: 1280, height: 800 } }, PHONE]) {
    const planner = await open("view=fleet&seeds=1", screen);
    await planner.settled();
    await planner.keyIn("First seed", "2");
    await planner.settled();
    const [chart, field] = [await planner.chart.boundingBox(), await planner.field("First seed").boundingBox()];
    assert.ok(chart.y >= 0 && chart.y + chart.height < field.y && field.y + field.height <= screen.viewport.height, JSON.stringify([chart, field]));
  }
});

task("paces workers that share a quota", async (open) => {
  const planner = await open("view=fleet&scenario=quota&fix=yes");
  await planner.shows("The demand is over the quota");
  await planner.shows("Pacing each worker to one call every 5 s does best");
  await planner.settled();
  await planner.button("Apply").click();
  await planner.greenVerdicts.filter({ hasText: "It assumes a fixed window" }).waitFor();
});
