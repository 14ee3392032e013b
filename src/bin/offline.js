// The page's side of service-worker.js. Loaded once the calculator is up.

const folder = new URL(".", import.meta.url).href;

// Both are missing on plain HTTP, where the page works but is not kept.
if (navigator.serviceWorker && navigator.locks) {
  // Held until this tab closes, to tell the service worker that this release is in use.
  await new Promise((held) => navigator.locks.request(folder, { mode: "shared" }, () => new Promise(() => held(null))));

  // A link may need the lazy part for its table, and that download comes first.
  while (document.querySelector(".pending[aria-busy]")) await new Promise((resume) => setTimeout(resume, 100));

  navigator.serviceWorker.controller?.postMessage(folder);
  await navigator.serviceWorker.register("service-worker.js");
}
