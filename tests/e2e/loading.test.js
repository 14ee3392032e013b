// All but the first screen is downloaded when it is first needed.
import assert from "node:assert/strict";
import { PHONE, task } from "./support/planner.js";

const FAILED = "could not be downloaded";

/** Counts the downloads of the lazy part, and fails them while it is down. */
function connection({ isDown }) {
  const line = {
    isDown,
    requests: 0,
    extras(route) {
      line.requests++;
      return line.isDown ? route.abort() : route.continue();
    },
  };
  return line;
}

task("the first screen needs no second download, and the rest needs one", async (open) => {
  const line = connection({ isDown: false });
  const planner = await open("first=2s&growth=linear&timeout=5", { extras: line.extras });
  await planner.enter({ Retries: "3" });
  await planner.page.waitForURL(/first=2s&.*retries=3&.*growth=linear&.*timeout=5/);
  await planner.download("Download CSV");
  assert.equal(line.requests, 0);

  await planner.download("Download JSON");
  await planner.go("Deadline");
  await planner.enter({ Deadline: "1h" });
  await planner.shows("to spare");
  assert.equal(line.requests, 1);
});

task("a failed download is reported, spares the schedule, and can be tried again", async (open) => {
  const line = connection({ isDown: true });
  const planner = await open("", { extras: line.extras, ...PHONE });
  await planner.go("Deadline");
  await planner.shows(FAILED);

  await planner.go("Schedule");
  await planner.enter({ Retries: "3", Jitter: "Full" });
  assert.equal((await planner.rows()).length, 3);
  assert.match(await planner.download("Download CSV"), /\r\n3,4,0,2,4,0,3.5,7\r\n$/);
  await planner.page.waitForURL(/retries=3&jitter=full/);
  await planner.link("Download JSON").click();
  await planner.pending.filter({ hasText: FAILED }).nth(1).waitFor();
  assert.deepEqual(await planner.faults(), []);

  await planner.go("Deadline");
  line.isDown = false;
  await planner.button("Try again").click();
  await planner.enter({ Deadline: "1h" });
  await planner.shows("an attempt can take for ever");
});

task("a link that needs the download waits for it, and keeps every key", async (open) => {
  const fragment = "retries=3&deadline=1h&colour=red&view=deadline";
  const arrivals = [
    (options) => open(fragment, options),
    async (options) => {
      const planner = await open("", options);
      await planner.page.evaluate((hash) => (location.hash = hash), fragment);
      return planner;
    },
  ];
  for (const arrive of arrivals) {
    const line = connection({ isDown: true });
    const planner = await arrive({ extras: line.extras });
    await planner.shows(FAILED);
    assert.equal(await planner.answer.count(), 0);

    await planner.link("Use the calculator without this link").click();
    await planner.shows("3 min 3 s");
    await planner.page.goBack();
    line.isDown = false;
    await planner.button("Try again").click();
    await planner.shows("an attempt can take for ever");
    await planner.shows("“colour”");
    assert.equal(new URL(planner.page.url()).hash, `#${fragment}`);
  }
});

task("a library that is picked before the list has arrived is picked once it does", async (open) => {
  const line = connection({ isDown: true });
  const planner = await open("timeout=5", { extras: line.extras });
  await planner.field("Library").fill("urllib3");
  await planner.field("Library").press("Enter");
  await planner.shows(FAILED);

  line.isDown = false;
  await planner.button("Try again").click();
  await planner.page.waitForURL(/library=urllib3.*timeout=5/);
});
