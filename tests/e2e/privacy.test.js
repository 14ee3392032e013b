import assert from "node:assert/strict";
import { test } from "node:test";
import { newHost, newProfile, openTab, useEveryTab } from "./support/hosting.js";

async function watchedProfile(t) {
  const profile = await newProfile(t);
  const violations = [];
  const requests = [];
  profile.on("request", (request) => requests.push(request.url()));
  await profile.exposeFunction("noteViolation", (directive) => violations.push(directive));
  await profile.addInitScript(() => addEventListener("securitypolicyviolation", (event) => window.noteViolation(event.effectiveDirective)));
  return { profile, violations, requests };
}

test("no tab breaks the content policy, or asks for anything but the site's own files", async (t) => {
  const host = await newHost(t);
  const { profile, violations, requests } = await watchedProfile(t);
  await useEveryTab(await openTab(profile, host.url));

  assert.deepEqual(violations, []);
  assert.ok(requests.some((url) => url.endsWith("worker_bg.wasm")), "the worker's requests are watched too");
  const isOwnFile = (url) => url.startsWith(host.url) && /^([0-9a-f]{16}\/)?[\w.-]*$/.test(url.slice(host.url.length));
  assert.deepEqual(requests.filter((url) => !isOwnFile(url) && !url.startsWith("blob:")), []);
});

test("the content policy stops inline script and style, eval, and another origin", async (t) => {
  const host = await newHost(t);
  const other = await newHost(t);
  const { profile, violations } = await watchedProfile(t);
  const { page } = await openTab(profile, host.url);
  await page.evaluate(async (elsewhere) => {
    document.head.append(Object.assign(document.createElement("script"), { textContent: "document.title = ''" }));
    document.body.setAttribute("style", "color: red");
    setTimeout("document.title = ''");
    await fetch(elsewhere, { mode: "no-cors" }).catch(() => {});
    await new Promise((resume) => setTimeout(resume, 500));
  }, other.url);
  assert.deepEqual(violations.toSorted(), ["connect-src", "script-src", "script-src-elem", "style-src-attr"]);
});
