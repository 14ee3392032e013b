// Runs the page's own wasm in a stand-in for a browser, so the opening screen cannot differ from what then replaces it.
import { readFile } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { GlobalRegistrator } from "@happy-dom/global-registrator";

/**
 * @param {string} folder holds page.js and its wasm
 * @returns {Promise<string>} the HTML of the calculator as it opens with no link
 */
export async function prerender(folder) {
  GlobalRegistrator.register({ url: "https://localhost/" });
  // web-sys finds the window by its class, which the registrator does not give to Node's global object.
  Object.assign(globalThis, { Window: { [Symbol.hasInstance]: (/** @type {unknown} */ object) => object === globalThis } });
  try {
    const app = Object.assign(document.body.appendChild(document.createElement("div")), { id: "app" });
    const page = await import(pathToFileURL(path.join(folder, "page.js")).href);
    page.initSync({ module: await readFile(path.join(folder, "page_bg.wasm")) });
    await new Promise((resume) => setTimeout(resume));
    if (!app.querySelector("table td")) throw new Error("The page drew no schedule.");

    // The page sets these as properties, which HTML does not carry.
    for (const input of app.querySelectorAll("input")) input.setAttribute("value", input.value);
    for (const option of app.querySelectorAll("option")) option.toggleAttribute("selected", option.selected);
    for (const styled of app.querySelectorAll("[style]")) {
      if (/[1-9]/.test(styled.getAttribute("style") ?? "")) throw new Error("The content policy would drop a style that matters.");
      styled.removeAttribute("style");
    }
    // Their files are made by the wasm, so until then they must lead nowhere.
    for (const link of app.querySelectorAll("a[download]")) {
      link.removeAttribute("download");
      link.setAttribute("href", "#");
    }
    return app.innerHTML.replaceAll("<!---->", "");
  } finally {
    await GlobalRegistrator.unregister();
  }
}
