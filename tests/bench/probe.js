/**
 * @typedef {object} ProbeConfig
 * @property {string} field selects the field of the first delay
 * @property {string} table selects the schedule
 * @property {string} unit what follows a number of milliseconds in that field
 * @property {number} debounceMs
 *
 * @typedef {object} Timing
 * @property {number} totalMs from the input event to the end of layout
 * @property {number} workMs the same, less the time spent idle in the debounce
 * @property {boolean} late whether the table changed again after the clock had stopped
 */

/**
 * Runs in the page, ahead of its scripts, and defines `window.probe`. The clock is read there, so that no time includes
 * the trip to the browser. Playwright sends this function as text: it can use nothing from outside itself.
 * @param {ProbeConfig} config
 */
export function installProbe({ field, table, unit, debounceMs }) {
  const EVERY_CHANGE = { subtree: true, childList: true, characterData: true, attributes: true };
  const QUIET_MICROTASKS = 50;
  const PATIENCE_MS = 10_000;
  const setTimer = window.setTimeout.bind(window);
  let edits = 0;
  let skipDebounce = false;
  let debounceEndedAt = 0;

  // Timers fire late, so subtracting the nominal debounce would charge the page for time it spent idle.
  if (debounceMs > 0) {
    window.setTimeout = (callback, delay, ...rest) => {
      if (delay !== debounceMs) return setTimer(callback, delay, ...rest);
      const timed = () => {
        debounceEndedAt = performance.now();
        callback(...rest);
      };
      return setTimer(timed, skipDebounce ? 0 : delay);
    };
  }

  // A placeholder row has one cell, so a second cell means figures.
  new MutationObserver((_, observer) => {
    if (!document.querySelector(table)?.querySelector("td + td")) return;
    // A frame comes only once the style sheets and blocking scripts are in.
    requestAnimationFrame(() => (window.probe.shownAt ??= performance.now()));
    // A prerendered table does not follow typing.
    if (document.querySelector(table).closest("#opening")) return;
    window.probe.usableAt = performance.now();
    observer.disconnect();
  }).observe(document, EVERY_CHANGE);

  /** @type {() => string} */
  const tableText = () => document.querySelector(table)?.textContent ?? "";

  /** @type {() => Promise<void>} resolves in a task of its own, without the least delay of a timer */
  const nextTask = () => scheduler.postTask(() => {});

  /** @type {() => Promise<void>} */
  const nextFrame = () => new Promise(requestAnimationFrame).then(nextTask);

  /** Waits for the page's workers, so that their work is not charged to whatever is timed next. */
  async function idle() {
    while (document.querySelector("[aria-busy=true]")) await nextFrame();
  }

  /**
   * Watches the document, since a page may replace the table whole.
   * @returns {Promise<void>} resolves once the table has changed, and the microtasks that follow have run
   */
  async function tableUpdated() {
    let quiet = 0;
    let observer, timer;
    try {
      await new Promise((resolve, reject) => {
        timer = setTimer(() => reject(new Error(`Typing in ${field} did not change ${table}.`)), PATIENCE_MS);
        observer = new MutationObserver((records) => {
          quiet = 0;
          const element = document.querySelector(table);
          const touches = ({ target, addedNodes }) =>
            element.contains(target) || [...addedNodes].some((node) => node.contains(element));
          if (element && records.some(touches)) resolve();
        });
        observer.observe(document, EVERY_CHANGE);
      });
      // A framework may spread one update over many microtasks. Waiting for a task instead could let a paint in.
      while (quiet++ < QUIET_MICROTASKS) await undefined;
    } finally {
      observer.disconnect();
      clearTimeout(timer);
    }
  }

  /** @type {() => string} one of 900, so that remembering the last few answers gains nothing */
  const nextDelay = () => `${100 + ((++edits * 37) % 900)}${unit}`;

  /** @returns {Promise<{totalMs: number, workMs: number}>} */
  async function edit() {
    const input = document.querySelector(field);
    input.value = nextDelay();
    const updated = tableUpdated();
    const startedAt = performance.now();
    input.dispatchEvent(new InputEvent("input", { bubbles: true, inputType: "insertText" }));
    const handledAt = performance.now();
    await updated;
    document.documentElement.getBoundingClientRect(); // Forces style and layout.
    const totalMs = performance.now() - startedAt;
    if (debounceMs === 0) return { totalMs, workMs: totalMs };
    if (debounceEndedAt < handledAt) throw new Error(`The page set no timer of ${debounceMs} ms. Check its debounce.`);
    return { totalMs, workMs: totalMs - (debounceEndedAt - handledAt) };
  }

  window.probe = {
    /** When the table's figures were first drawn, and when it could follow typing, on the page's clock. */
    shownAt: undefined,
    usableAt: undefined,

    /** @returns {Promise<Timing>} */
    async timeEdit() {
      await nextFrame();
      const before = tableText();
      const timing = await edit();
      const after = tableText();
      if (after === before) throw new Error(`The clock stopped before ${table} showed new figures.`);
      await nextFrame();
      const late = tableText() !== after;
      await idle();
      return { ...timing, late };
    },

    /**
     * Once the page is idle, makes an edit and waits for the worker's first answer to it.
     * @param {string} selector a part of the report that the edit changes
     * @param {string} [other] selects another field to edit, with `text`
     * @param {string} [text]
     * @returns {Promise<number>} milliseconds
     */
    async timeReport(selector, other, text) {
      await idle();
      const shown = () => document.querySelector(selector)?.innerHTML;
      const before = shown();
      let wasBusy = false;
      const input = document.querySelector(other ?? field);
      input.value = text ?? nextDelay();
      const changed = new Promise((resolve, reject) => {
        setTimer(() => reject(new Error(`No report followed the edit of ${input.id}.`)), 6 * PATIENCE_MS);
        new MutationObserver((_, observer) => {
          const isBusy = Boolean(document.querySelector("[aria-busy=true]"));
          wasBusy ||= isBusy;
          // Figures given to few digits can come back unchanged.
          if (shown() === before && (isBusy || !wasBusy)) return;
          observer.disconnect();
          resolve();
        }).observe(document, EVERY_CHANGE);
      });
      const startedAt = performance.now();
      input.dispatchEvent(new InputEvent("input", { bubbles: true, inputType: "insertText" }));
      await changed;
      document.documentElement.getBoundingClientRect();
      return performance.now() - startedAt;
    },

    /** @param {number} count edits to make one after another, each to its end but with no debounce */
    async editMany(count) {
      skipDebounce = true;
      for (let done = 0; done < count; done++) await nextTask().then(edit);
      skipDebounce = false;
      await idle();
    },
  };
}
