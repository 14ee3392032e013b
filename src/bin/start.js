// Starts the calculator in place of the prerendered opening screen, and says so when it cannot start or stops.

// scripts/build sets this. A cache would hide edits from `trunk serve`.
const IS_RELEASE = false;

const RIGHT_BUTTON = 2;
const CONTROLS = "button, a, summary, input, select";
const notice = Object.assign(document.createElement("p"), { className: "notice", role: "alert" });

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const policyPanel = () => document.querySelector(".policy");

/** The opening screen has the wrong figures for a link, or for text that a reload brings back. */
const opensPlain = () => !location.hash && !history.state;

/**
 * Notes what is done to the opening screen while the wasm is on its way.
 * @returns {() => void} removes that screen, and does the same to the real one, whose controls are in the same order
 */
function holdOpening() {
  const opening = byId("opening");
  /** @type {(root: Element) => HTMLInputElement[]} */
  const controlsOf = (root) => /** @type {HTMLInputElement[]} */ ([...root.querySelectorAll(CONTROLS)]);
  /** @type {Map<EventTarget | null, string>} */
  const edits = new Map();
  /** @type {Element | null} */
  let clicked = null;
  let pasted = "";
  opening.ariaBusy = "true";
  dropIfWrong();
  addEventListener("hashchange", dropIfWrong);
  const held = new AbortController();
  addEventListener("input", noteEdit, held);
  addEventListener("click", noteClick, held);
  addEventListener("auxclick", noteClick, held);
  addEventListener("paste", notePaste, held);

  function dropIfWrong() {
    if (!opensPlain()) opening.replaceChildren();
  }

  /** @param {Event} event */
  function noteEdit({ target }) {
    edits.set(target, target instanceof HTMLSelectElement ? "change" : "input");
    opening.classList.add("outdated");
  }

  /** @param {MouseEvent} event */
  function noteClick(event) {
    const target = /** @type {HTMLInputElement} */ (event.target);
    if (target.matches("[role=combobox]") && !edits.has(target)) target.select();
    const control = target.closest("#opening :is(button, a)");
    if (!control || event.button === RIGHT_BUTTON) return;
    event.preventDefault();
    clicked = control;
  }

  /** @param {ClipboardEvent} event */
  function notePaste({ target, clipboardData }) {
    if (!(target instanceof HTMLInputElement)) pasted = clipboardData?.getData("text/plain") ?? "";
  }

  return () => {
    held.abort();
    const [old, focused, top, panelTop] = [controlsOf(opening), document.activeElement, scrollY, policyPanel()?.scrollTop];
    opening.remove();
    byId("loading").remove();

    const live = controlsOf(byId("app"));
    old.forEach((control, index) => {
      const [twin, edit] = [live[index], edits.get(control)];
      if (control.matches("[open] > summary")) twin.click();
      if (control === focused) twin.focus({ preventScroll: true });
      if (edit) {
        twin.value = control.value;
        twin.dispatchEvent(new Event(edit, { bubbles: true }));
      }
      if (control === focused) twin.setSelectionRange?.(control.selectionStart, control.selectionEnd);
    });
    if (old.length > 0) scrollTo({ top });
    policyPanel()?.scrollTo({ top: panelTop });
    setTimeout(() => {
      live[old.findIndex((control) => control === clicked)]?.click();
      // Firefox does not let a made-up ClipboardEvent carry text.
      const paste = Object.assign(new Event("paste", { bubbles: true }), { clipboardData: { getData: () => pasted } });
      if (pasted) document.body.dispatchEvent(paste);
    });
  };
}

/** @param {unknown} error */
function noticeTrap(error) {
  if (error instanceof WebAssembly.RuntimeError || (error instanceof Error && error.stack?.includes("page_bg.wasm"))) {
    notice.textContent = "The calculator hit a bug and stopped, so its figures may be wrong. Reload the page.";
    byId("app").before(notice);
    notice.scrollIntoView();
  }
}

/** @param {string} why */
function giveUp(why) {
  notice.textContent = `The calculator ${why}. The guide below works without it.`;
  byId("app").replaceWith(notice);
}

async function start() {
  if (!globalThis.WebAssembly) return giveUp("needs WebAssembly, which this browser lacks or has turned off");
  const handOver = holdOpening();
  try {
    await (await import("./page.js")).default();
    handOver();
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
}

// The style sheet hides the opening screen until this says that it is the right one.
document.documentElement.classList.toggle("opens-plain", opensPlain());
addEventListener("DOMContentLoaded", start);
