// Usage: strip-unused.js FILE...
//
// Makes functions that the page never needs trap at once, so that wasm-opt can drop them, and the arguments at every call.
import { readFile, writeFile } from "node:fs/promises";

const UNUSED = [
  // In the page a panic only traps, and nothing prints its message. Rust has a flag to drop those, but not a stable one.
  /^(core|std|alloc)\b.*(::panicking::|_failed|_fail(_rt)?\b|capacity_overflow|handle_error|handle_alloc_error)/,
  // Only those messages use `{:?}`.
  / as core\S*::fmt::Debug>::fmt/,
  // A crate under Leptos exports classes for streaming from a server, and the linker keeps whatever is exported.
  /^(__wbg_)?intounderlying|::future_to_promise::/,
];
const [CODE_SECTION, FUNCTION_NAMES] = [10, 1];
/** No locals, `unreachable`, `end`. */
const TRAP = Buffer.from([0x00, 0x00, 0x0b]);

/** Reads the parts of the binary format that this needs: numbers, and bytes that follow their length. */
class Reader {
  at = 0;

  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  /** @returns {number} */
  number() {
    const byte = this.bytes[this.at++];
    return byte < 128 ? byte : byte - 128 + 128 * this.number();
  }

  /** @returns {Buffer} */
  sized() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** @returns {[number, Buffer][]} all that is left, as sections and names are both laid out */
  entries() {
    const all = [];
    while (this.at < this.bytes.length) all.push(/** @type {[number, Buffer]} */ ([this.number(), this.sized()]));
    return all;
  }
}

/** @type {(number: number) => number[]} */
const encoded = (number) => (number < 128 ? [number] : [128 + (number % 128), ...encoded(Math.floor(number / 128))]);

/** @type {(bytes: Buffer) => Buffer} */
const sized = (bytes) => Buffer.concat([Buffer.from(encoded(bytes.length)), bytes]);

/** @type {(wasm: Buffer) => Buffer} */
function stripped(wasm) {
  const module = new WebAssembly.Module(new Uint8Array(wasm));
  const imported = WebAssembly.Module.imports(module).filter(({ kind }) => kind === "function").length;
  const subsections = new Map(new Reader(Buffer.from(WebAssembly.Module.customSections(module, "name")[0])).entries());
  const names = new Reader(subsections.get(FUNCTION_NAMES) ?? Buffer.alloc(0));
  names.number();
  const functions = names.entries();
  const unused = new Set(
    UNUSED.flatMap((pattern) => {
      const found = functions.filter(([, name]) => pattern.test(name.toString()));
      if (found.length === 0) throw new Error(`No function matches ${pattern}. Have they been renamed?`);
      return found.map(([index]) => index - imported);
    }),
  );

  /** @type {(code: Reader) => Buffer} */
  function withTraps(code) {
    const bodies = Array.from({ length: code.number() }, () => code.sized());
    return Buffer.concat([Buffer.from(encoded(bodies.length)), ...bodies.map((body, index) => sized(unused.has(index) ? TRAP : body))]);
  }
  const sections = new Reader(wasm.subarray(8)).entries();
  const written = sections.flatMap(([id, bytes]) => [Buffer.from([id]), sized(id === CODE_SECTION ? withTraps(new Reader(bytes)) : bytes)]);
  return Buffer.concat([wasm.subarray(0, 8), ...written]);
}

for (const file of process.argv.slice(2)) await writeFile(file, stripped(await readFile(file)));
