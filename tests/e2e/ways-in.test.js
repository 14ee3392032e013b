// Starting other than by typing a policy, and keeping the answer in sight.
import assert from "node:assert/strict";
import { LOOP } from "./support/pastes.js";
import { PHONE, task } from "./support/planner.js";

async function assertOnScreen(planner, locator) {
  const [{ y, height }, screen] = [await locator.boundingBox(), planner.page.viewportSize()];
  assert.ok(y >= 0 && y + height <= screen.height, `${locator} is at ${y}`);
}

task("code that is pasted outside a field opens on Import, and the example never replaces it", async (open) => {
  const planner = await open();
  await planner.page.evaluate((text) => navigator.clipboard.writeText(text), LOOP);
  await planner.page.keyboard.press("ControlOrMeta+V");
  await planner.shows("4 retries, 5 attempts");
  assert.equal(await planner.pasteBox.inputValue(), LOOP);
  assert.equal(await planner.button("see an example").count(), 0);
});

task("one line offers an example and a recommendation, on a phone too", async (open) => {
  const planner = await open("", PHONE);
  await planner.button("see an example").click();
  await planner.shows("9 retries, 10 attempts");
  await assertOnScreen(planner, planner.pasteBox);
  await planner.button("get a recommendation").click();
  await planner.shows("Which policy do I need?");
});

task("on a laptop the answer stays in view beside More options, and 15 rows need no scrolling", async (open) => {
  const planner = await open("retries=15", { viewport: { width: 1280, height: 800 } });
  assert.ok(await planner.tableBox.evaluate((box) => box.scrollHeight <= box.clientHeight));
  await planner.unfold();
  await planner.enter({ "Server’s Retry-After": "90" });
  await assertOnScreen(planner, planner.answer);
  await assertOnScreen(planner, planner.field("Server’s Retry-After"));
});

task("on a phone the tabs and findings are on the first screen, and the solver's answer is beside its target", async (open) => {
  const planner = await open("cap=500ms", PHONE);
  const tabs = planner.page.getByRole("tablist");
  await assertOnScreen(planner, planner.findings);
  await assertOnScreen(planner, tabs);
  assert.ok((await tabs.boundingBox()).height < 60);
  await planner.go("Deadline");
  const target = planner.page.locator("#field-target");
  await target.fill("10s");
  await planner.settled();
  await assertOnScreen(planner, target);
  await assertOnScreen(planner, planner.page.locator(".verdict").last());
});

task("a middle click on Download JSON saves the file", async (open) => {
  const planner = await open();
  const [download] = await Promise.all([planner.page.waitForEvent("download"), planner.link("Download JSON").click({ button: "middle" })]);
  assert.equal(download.suggestedFilename(), "backoff-plan.json");
  assert.equal(planner.page.context().pages().length, 1);
});

task("on a phone, a tap reads out the chart, and a button that changes the tab shows it", async (open) => {
  const planner = await open("", { ...PHONE, hasTouch: true });
  const { width, height } = await planner.chart.boundingBox();
  await planner.chart.tap({ position: { x: width - 15, y: height / 2 } });
  await planner.shows(/^Retry 8/);

  await planner.button("see an example").tap();
  await planner.button("Use this policy").tap();
  await planner.page.waitForFunction(() => {
    const { top } = document.querySelector(".plot")?.getBoundingClientRect() ?? {};
    return top > 0 && top < innerHeight;
  });
});
