// The page as a user meets it. Every selector of the browser tests is here.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";
import AxeBuilder from "@axe-core/playwright";
import { launch } from "./browser.js";
import { serve } from "./server.js";

export const DIST = new URL("../../../dist/", import.meta.url);
export const PHONE = { viewport: { width: 375, height: 667 } };
const PATIENCE_MS = 20_000;

let browser, site;
before(async () => {
  [browser, site] = await Promise.all([launch(), serve(DIST, { prefix: "/tools/backoff/" })]);
});
after(() => Promise.all([browser.close(), site.close()]));

/**
 * A test that is handed `open(fragment, contextOptions)`, and fails on any error that it does not tolerate.
 * The options `extras` and `wasm` are route handlers for the downloads of the page's lazy part and of its first one.
 */
export function task(name, body, { tolerates } = {}) {
  test(name, async () => {
    const contexts = [];
    const errors = [];
    const open = async (fragment = "", { extras, wasm, ...options } = {}) => {
      const context = await browser.newContext({
        viewport: { width: 1280, height: 900 },
        permissions: ["clipboard-read", "clipboard-write"],
        // Its requests would bypass a test's routes.
        serviceWorkers: "block",
        ...options,
      });
      contexts.push(context);
      const page = await context.newPage();
      page.setDefaultTimeout(PATIENCE_MS);
      page.on("pageerror", (error) => errors.push(error.message));
      if (extras) await page.route("**/split_extras.wasm", extras);
      if (wasm) await page.route("**/page_bg.wasm", wasm);
      const { href } = new URL(fragment.includes("://") ? fragment : `#${fragment}`, site.url);
      await page.goto(href, { waitUntil: wasm ? "domcontentloaded" : "load" });
      const planner = new Planner(page);
      if (wasm || options.javaScriptEnabled === false) return planner;
      await planner.started();
      await planner.answer.or(extras ? planner.pending : planner.answer).first().waitFor();
      return planner;
    };
    try {
      await body(open);
      assert.deepEqual(errors.filter((error) => !tolerates?.test(error)), []);
    } finally {
      await Promise.all(contexts.map((context) => context.close()));
    }
  });
}

export class Planner {
  constructor(page) {
    this.page = page;
    this.answer = page.locator(".headline");
    this.pending = page.locator(".pending");
    this.findings = page.getByRole("list", { name: "Findings" });
    this.greenVerdicts = page.locator(".verdict.good");
    this.table = page.getByRole("table", { name: "Schedule", exact: true });
    this.tableBox = page.getByRole("region", { name: "Table of waits" });
    this.chart = page.getByRole("img", { name: /Arrow keys/ }).first();
    this.guide = page.getByRole("article", { name: "Guide" });
    this.pasteBox = this.field("Paste code or a config");
  }

  /** Waits until the wasm has taken over from the prerendered screen. */
  async started() {
    await this.page.locator("#opening").waitFor({ state: "detached" });
  }

  field(label) {
    return this.page.getByLabel(label, { exact: true }).and(this.page.locator("input, select, textarea"));
  }

  link(name) {
    return this.page.getByRole("link", { name, exact: true });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  /** Types into text fields and picks from lists, by label. */
  async enter(values) {
    for (const [label, value] of Object.entries(values)) {
      const field = this.field(label);
      await this.put(field, value);
    }
  }

  async put(field, value) {
    const kind = await field.evaluate((element) => element.role ?? element.tagName);
    if (kind === "SELECT") return field.selectOption(value);
    await field.fill(value);
    if (kind !== "combobox") return;
    await field.press("Enter");
    await field.and(this.page.locator("[aria-expanded=false]")).waitFor();
  }

  /** Replaces what is in the Import tab's box, and waits for the answer. */
  async paste(text) {
    await this.pasteBox.fill(text);
    await this.settled();
  }

  review(title) {
    return this.page.getByRole("group", { name: title });
  }

  /** What the list of languages shows. */
  language() {
    return this.field("Language").evaluate((select) => select.selectedOptions[0].text);
  }

  async markedLines() {
    return (await this.page.locator(".editor mark").allTextContents()).map(Number);
  }

  /** The names in the picker's open list. */
  async libraries() {
    await this.page.getByRole("listbox", { name: "Libraries", includeHidden: true }).waitFor({ state: "attached" });
    return this.page.getByRole("listbox").getByRole("option").allInnerTexts();
  }

  fields() {
    return this.page.locator(".field :is(input, select, textarea)");
  }

  /** The text of every field on the page, by its id. */
  async texts() {
    await this.page.waitForFunction(() => document.querySelector(".headline") && !document.querySelector(".pending"));
    return Object.fromEntries(await this.fields().evaluateAll((fields) => fields.map((field) => [field.id, field.value])));
  }

  fieldsInError() {
    return this.page.locator("[aria-invalid=true]");
  }

  /** Types into a field in error, though it may be folded away. */
  async mend(field, text) {
    await field.evaluate((element) => element.closest("details")?.setAttribute("open", ""));
    await field.fill(text);
  }

  /** Presses Tab until this control has the focus, and then a key. */
  async keyOn(control, key = "Enter") {
    await control.waitFor();
    const isAfter = (element) => element.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING;
    for (let presses = 0; !(await control.evaluate((element) => element === document.activeElement)); presses++) {
      assert.ok(presses < 60, `${control} cannot be reached by keyboard`);
      await this.page.keyboard.press((await control.evaluate(isAfter)) ? "Shift+Tab" : "Tab");
    }
    if (key) await this.page.keyboard.press(key);
  }

  async keyIn(label, text) {
    await this.keyOn(this.field(label), null);
    await this.page.keyboard.type(text);
  }

  async keyToTab(name) {
    const selected = this.page.getByRole("tab", { selected: true });
    await this.keyOn(selected, null);
    while ((await selected.innerText()) !== name) await this.page.keyboard.press("ArrowRight");
    await this.settled();
  }

  async go(tab) {
    await this.page.getByRole("tab", { name: tab, exact: true }).click();
  }

  /** Waits until no figure is still being worked out. */
  async settled() {
    await this.page.waitForFunction(() => !document.querySelector("[aria-busy=true]"), null, { timeout: 60_000 });
  }

  async unfold(title = "More options") {
    await this.page.locator("details:not([open]) > summary", { hasText: title }).first().click();
  }

  /** Waits until this text can be seen. */
  async shows(text) {
    await this.page.locator("#app").getByText(text).filter({ visible: true }).first().waitFor();
  }

  async message(label) {
    const id = await this.field(label).getAttribute("aria-describedby");
    return this.page.locator(`[id="${id}"]`).innerText();
  }

  async rows() {
    const rows = await this.table.locator("tbody tr").allInnerTexts();
    return rows.map((row) => row.split("\t"));
  }

  async download(name) {
    return (await this.downloadBytes(name)).toString();
  }

  /** By the first link of that name. */
  async downloadBytes(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.link(name).first().click()]);
    return readFile(await download.path());
  }

  async copy(name) {
    await this.button(name).click();
    await this.shows("Copied");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** What axe finds, and whether the page scrolls sideways. */
  async faults() {
    await this.settled();
    const { violations } = await new AxeBuilder({ page: this.page }).analyze();
    const faults = violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`);
    const overflow = await this.page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    return overflow > 0 ? [...faults, `scrolls sideways by ${overflow} px`] : faults;
  }
}
