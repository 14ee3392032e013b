// A newcomer's five tasks, on a phone and by keyboard alone.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { PHONE, task } from "./support/planner.js";

const DEFINITION = `{ "States": { "Charge": { "Type": "Task",
  "Retry": [{ "ErrorEquals": ["States.ALL"], "IntervalSeconds": 10, "MaxAttempts": 4 }] } } }`;

task("gets a schedule and its CSV", async (open) => {
  const planner = await open("", PHONE);
  await planner.keyIn("Retries", "2");
  const download = planner.page.waitForEvent("download");
  await planner.keyOn(planner.link("Download CSV"));
  assert.match(await readFile(await (await download).path(), "utf8"), /\r\n2,2,2,2,2,3,3,3\r\n$/);
});

task("finds how many retries fit a 10 s function, at 2 s an attempt", async (open) => {
  const planner = await open("", PHONE);
  await planner.keyToTab("Deadline");
  await planner.keyIn("Deadline", "10");
  await planner.keyIn("Attempt timeout", "2");
  await planner.shows("There is room for 2 retries, 3 attempts.");
});

task("pastes a Step Functions definition, and learns that it misses a 5-minute outage", async (open) => {
  const planner = await open("", PHONE);
  await planner.keyToTab("Import");
  await planner.keyIn("Paste code or a config", DEFINITION);
  await planner.settled();
  await planner.keyOn(planner.button("Use this policy"));
  await planner.page.locator("[role=tab]:focus").waitFor();
  await planner.keyToTab("Deadline");
  await planner.keyIn("Outage", "5 min");
  await planner.shows("Gives up before an outage of 5 min ends.");
  await planner.shows("It takes 5 retries, 6 attempts");
});

task("turns a tenacity policy into Envoy config, and sees what is lost", async (open) => {
  const planner = await open("", PHONE);
  await planner.keyIn("Library", "tenacity\n");
  await planner.keyIn("wait", "wait_exponential");
  await planner.keyIn("stop_after_attempt", "5");
  await planner.keyToTab("Export");
  await planner.keyIn("Export to", "Envoy");
  await planner.shows("num_retries: 4");
  await planner.shows("Where the two differ");
});

task("learns what would fix an outage, and a colleague's link opens on that answer", async (open) => {
  const planner = await open("", PHONE);
  await planner.keyToTab("Fleet");
  await planner.settled();
  await planner.keyOn(planner.button("What would fix it?"));
  await planner.settled();
  await planner.shows("The retries make this worse.");

  const colleague = await open(planner.page.url(), PHONE);
  await colleague.shows("Never recovers");
  const { y } = await colleague.page.getByText("Never recovers:").boundingBox();
  assert.ok(y > 0 && y < PHONE.viewport.height, `the verdict is at ${y} px`);
});
