/** What start.js uses of the script that wasm-bindgen writes for page.rs. */
export default function start(): Promise<unknown>;
