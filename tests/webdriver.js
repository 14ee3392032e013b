// Prints the webdriver.json of wasm-bindgen-test-runner. It is generated because the browser's path differs by machine.
// The runner itself adds --headless and --no-sandbox, for every user.
import { OFFLINE_FLAGS, findChromium } from "./e2e/support/browser.js";

console.log(JSON.stringify({ "goog:chromeOptions": { binary: findChromium(), args: OFFLINE_FLAGS } }));
