// The opening screen comes with the HTML, and the wasm takes over from it.
import assert from "node:assert/strict";
import { PHONE, task } from "./support/planner.js";

/** Holds the download of the wasm back until it is released. */
function heldBack() {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  return { release, wasm: (route) => released.then(() => route.continue()) };
}

task("the answer is there before the wasm, and not a pixel moves when that takes over", async (open) => {
  for (const screen of [{}, PHONE]) {
    const { release, wasm } = heldBack();
    const planner = await open("", { wasm, ...screen });
    await planner.shows("Gives up after 3 min 3 s of waiting.");
    assert.equal((await planner.rows()).length, 8);
    const before = await planner.page.screenshot({ fullPage: true });
    release();
    await planner.started();
    assert.ok(before.equals(await planner.page.screenshot({ fullPage: true })));
  }
});

task("what is typed before the wasm arrives is kept and applied, and typing goes on", async (open) => {
  const { release, wasm } = heldBack();
  const planner = await open("", { wasm });
  await planner.enter({ Retries: "3", Jitter: "Equal" });
  await planner.unfold();
  await planner.enter({ "Attempt timeout": "2", "First delay": "50s" });
  await planner.page.keyboard.press("ArrowLeft");
  assert.doesNotMatch(await planner.answer.innerText(), /3 min 3 s/);
  release();
  await planner.started();
  await planner.page.keyboard.type("0m");
  await planner.page.waitForURL(/first=500ms&factor=2&cap=60s&retries=3&jitter=equal&timeout=2$/);
  assert.ok(await planner.field("Attempt timeout").isVisible());
});

task("a click before the wasm arrives is followed once it does", async (open) => {
  const { release, wasm } = heldBack();
  const planner = await open("", { wasm });
  await planner.enter({ Retries: "2" });
  const csv = planner.download("Download CSV");
  await planner.page.waitForTimeout(200);
  release();
  assert.match(await csv, /\r\n2,2,2,2,2,3,3,3\r\n$/);
});

task("a link never shows the opening policy's figures", async (open) => {
  const { release, wasm } = heldBack();
  const planner = await open("retries=2", { wasm });
  await planner.shows("Loading the calculator");
  assert.doesNotMatch(await planner.page.locator("#app").textContent(), /3 min 3 s|Retries/);
  release();
  await planner.shows("Gives up after 3 s of waiting.");
});

task("code pasted before the wasm arrives opens on Import", async (open) => {
  const { release, wasm } = heldBack();
  const planner = await open("", { wasm });
  await planner.page.evaluate(() => navigator.clipboard.writeText("curl --retry 3 https://example.com"));
  await planner.page.keyboard.press("ControlOrMeta+V");
  release();
  await planner.shows("Found 1 retry policy");
});

task("a field far down the Policy panel stays where it is when the wasm takes over", async (open) => {
  const { release, wasm } = heldBack();
  const planner = await open("", { wasm });
  await planner.unfold();
  await planner.field("Attempt timeout").click();
  const before = await planner.field("Attempt timeout").boundingBox();
  release();
  await planner.started();
  assert.deepEqual(await planner.field("Attempt timeout").boundingBox(), before);
});
