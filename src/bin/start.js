// Starts the calculator, and says so when it cannot start or stops.

// scripts/build sets this. A cache would hide edits from `trunk serve`.
const IS_RELEASE = false;

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
const notice = Object.assign(document.createElement("p"), { className: "notice", role: "alert" });

/** @param {unknown} error */
function noticeTrap(error) {
  if (error instanceof WebAssembly.RuntimeError || (error instanceof Error && error.stack?.includes("page_bg.wasm"))) {
    notice.textContent = "The calculator hit a bug and stopped, so its figures may be wrong. Reload the page.";
    app.before(notice);
    notice.scrollIntoView();
  }
}

/** @param {string} why */
function giveUp(why) {
  notice.textContent = `The calculator ${why}. The guide below works without it.`;
  app.replaceWith(notice);
}

if (globalThis.WebAssembly) {
  try {
    // Not a static import, whose failure would keep this file from running.
    await (await import("./page.js")).default();
    addEventListener("error", (event) => noticeTrap(event.error));
    addEventListener("unhandledrejection", (event) => noticeTrap(event.reason));
    if (IS_RELEASE) setTimeout(() => import("./offline.js").catch(console.warn));
  } catch (error) {
    console.error(error);
    giveUp(
      error instanceof WebAssembly.RuntimeError
        ? "hit a bug as it started"
        : "could not be downloaded or started. Check your connection, and reload the page",
    );
  }
} else {
  giveUp("needs WebAssembly, which this browser lacks or has turned off");
}
