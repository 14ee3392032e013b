// Through Puppeteer, because Playwright drives only a Firefox build of its own.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { newHost, scratch } from "./support/hosting.js";
import { LOOP } from "./support/pastes.js";

/** With Puppeteer's own, these keep Firefox from calling home. The test needs no name looked up. */
const OFFLINE_PREFERENCES = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.push.connection.enabled": false,
  "browser.region.network.url": "",
  "extensions.systemAddon.update.enabled": false,
};

async function whenWritten(file) {
  for (let tries = 0; tries < 200; tries++) {
    const text = await readFile(file, "utf8").catch(() => "");
    if (text) return text;
    await sleep(100);
  }
  throw new Error(`${path.basename(file)} was not downloaded.`);
}

test("the main job works in Firefox, and again offline", async (t) => {
  assert.ok(process.env.FIREFOX, "Set FIREFOX to the path of Firefox, as scripts/test does.");
  const host = await newHost(t);
  const downloads = await scratch(t);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    timeout: 120_000,
    defaultViewport: { width: 1280, height: 900 },
    extraPrefsFirefox: {
      ...OFFLINE_PREFERENCES,
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
      "browser.download.alwaysOpenPanel": false,
    },
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const shows = (text) => page.waitForFunction((part) => document.querySelector("#app").innerText.includes(part), {}, text);
  async function download(name) {
    await page.locator(`a[download="${name}"]`).click();
    return whenWritten(path.join(downloads, name));
  }
  async function readsCode() {
    await page.locator("#way-in").click();
    await page.locator("#paste").fill(LOOP);
    await shows("4 retries, 5 attempts");
    await page.locator("#tab-schedule").click();
  }

  await page.goto(host.url);
  await shows("Gives up after 3 min 3 s of waiting.");
  await page.waitForFunction(() => !document.querySelector("#opening"));
  await page.locator("#field-first").fill("100ms");
  await page.locator("#field-retries").fill("3");
  await shows("Gives up after 700 ms of waiting.");
  assert.match(await download("backoff-schedule.csv"), /\r\n3,0.4,0.4,0.4,0.4,0.7,0.7,0.7\r\n$/);
  await readsCode();

  await page.waitForFunction(() => navigator.serviceWorker.controller && location.hash.includes("retries=3"));
  await host.goDown();
  await page.reload();
  await shows("Gives up after 700 ms of waiting.");
  assert.equal(JSON.parse(await download("backoff-plan.json")).attempts, 4);
  await readsCode();

  // A link's run is the same in every browser.
  const kept = JSON.parse(await readFile(new URL("../data/links.json", import.meta.url), "utf8"));
  const { link, results } = kept.find((one) => one.link.includes("policy=layers"));
  await page.evaluate((fragment) => (location.hash = fragment), link);
  await shows("Never recovers");
  const rows = (await download("backoff-timeline.csv")).trim().split("\r\n").slice(1);
  const sum = (column) => rows.reduce((total, row) => total + Number(row.split(",")[column]), 0);
  assert.deepEqual([1, 2, 3, 4].map(sum), results.timeline);
  assert.deepEqual(errors, []);
});
