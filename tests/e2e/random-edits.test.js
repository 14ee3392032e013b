import assert from "node:assert/strict";
import { task } from "./support/planner.js";

const EDITS = 300;
const TABS = ["Schedule", "Deadline", "Recommend", "Compare", "Layers", "Fleet", "Export", "Import"];
const SOUND = ["1", "2", "3", "5", "12", "40"];
const ODD = ["", "0", "0.5", "1,5", "250ms", "2m30s", "1e-9", "100y", "1e6", "10000", "-1", "1,000", "abc", "∞", "50%", "<b>"];

/** A Lehmer generator, so that every run makes the same edits. */
function seeded(state) {
  const next = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return { next, pick: (items) => items[Math.floor(next() * items.length)] };
}

task("hundreds of random edits show no NaN and lose no text, and the link reopens to the same CSV", async (open) => {
  const planner = await open();
  const { next, pick } = seeded(2026);
  const { page } = planner;
  let valid = 0;
  const pickAny = async (list) => {
    const choices = await list.locator("option").count();
    if (choices > 0) return list.selectOption({ index: Math.floor(next() * choices) });
    await list.fill("");
    await planner.put(list, pick(await planner.libraries()));
  };
  // A folded part draws its fields when it is first opened, and each run must pick among the same ones.
  const unfoldAll = async () => {
    await planner.texts();
    await page.evaluate(() => document.querySelectorAll("#app details").forEach((part) => (part.open = true)));
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    return planner.texts();
  };
  // Some fields take no bare number, and their message has an example.
  const mend = async (field) => {
    if (await field.evaluate((own) => own.matches("select"))) return pickAny(field);
    const message = await field.evaluate((own) => document.getElementById(own.getAttribute("aria-describedby")).textContent);
    const example = message.match(/(?:as in|such as) (\d[\d:]*[a-z]*)\b/)?.[1];
    await planner.mend(field, example && next() < 0.7 ? example : pick(SOUND));
  };

  for (let edit = 0; edit < EDITS; edit++) {
    const before = await unfoldAll();
    const [inError, all] = [await planner.fieldsInError().all(), await planner.fields().all()];
    if (inError.length > 0 && next() < 0.8) {
      await mend(inError[0]);
    } else if (next() < 0.06) {
      await page.reload();
      assert.deepEqual(await unfoldAll(), before, `after reloading ${page.url()}`);
    } else if (next() < 0.1) {
      const list = page.locator(`[id="${pick(Object.keys(before).filter((id) => /(library|scenario|compare)$/.test(id)))}"]`);
      const chosen = await list.inputValue();
      await pickAny(list);
      await planner.texts();
      if (next() < 0.3) await page.reload();
      await planner.put(list, chosen);
      assert.deepEqual(await unfoldAll(), before, `after switching away and back at ${page.url()}`);
    } else if (next() < 0.15) {
      await planner.go(pick(TABS));
    } else {
      const field = pick(all);
      const isList = await field.evaluate((element) => element.matches("select, [role=combobox]"));
      await (isList ? pickAny(field) : field.fill(pick(next() < 0.6 ? SOUND : ODD)));
    }
    const text = await page.locator("#app").innerText();
    assert.doesNotMatch(text, /NaN|\binf\b|calculation stopped/, page.url());
    valid += (await planner.fieldsInError().count()) === 0;
  }
  assert.ok(valid > EDITS / 3, `only ${valid} edits left every field valid`);

  // Whatever is still in error would block the download.
  for (const tab of ["Recommend", "Deadline", "Schedule"]) {
    await planner.go(tab);
    await planner.enter({ Library: "generic" });
    while (await planner.fieldsInError().count()) await mend(planner.fieldsInError().first());
  }
  await planner.enter({ Cap: "1h" });
  const reopened = await open(await planner.copy("Copy link"));
  assert.equal(await reopened.download("Download CSV"), await planner.download("Download CSV"));
});
