// A slow connection as a proxy, since the browser's own throttling misses a service worker's requests.
import { createHash } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

const PACKET_BYTES = 1460;

/** @type {Map<string, Buffer>} by the hash of the plain bytes, so that compressing adds to no visit but the first */
const gzipped = new Map();

/** @type {(plain: Buffer, type: string) => {body: Buffer, encoding: object}} here, so that no server's settings favour one page */
function compressed(plain, type) {
  if (plain.length === 0 || !/text|script|json|svg|wasm/.test(type)) return { body: plain, encoding: {} };
  const hash = createHash("sha1").update(plain).digest("hex");
  if (!gzipped.has(hash)) gzipped.set(hash, gzipSync(plain));
  return { body: gzipped.get(hash), encoding: { "content-encoding": "gzip" } };
}

/**
 * Each response starts one round trip after its request, and those under way share the bandwidth.
 * @param {string} url
 * @param {{roundTripMs: number, bitsPerSecond: number}} link
 * @returns {Promise<{url: string, close: () => void}>} the same page, through the link
 */
export async function throughSlowLink(url, { roundTripMs, bitsPerSecond }) {
  const { origin, host, protocol, pathname, search, hash } = new URL(url);
  let freeAt = 0;

  /** @type {(request: http.IncomingMessage, response: http.ServerResponse) => Promise<void>} */
  async function relay(request, response) {
    let dueAt = performance.now() + roundTripMs;
    const untilDue = () => sleep(Math.max(0, dueAt - performance.now()));
    const headers = { ...request.headers, host, "accept-encoding": "identity" };
    const [answer] = await once((protocol === "https:" ? https : http).get(origin + request.url, { headers }), "response");
    const { body, encoding } = compressed(await buffer(answer), answer.headers["content-type"] ?? "");
    await untilDue();
    delete answer.headers["transfer-encoding"];
    response.writeHead(answer.statusCode, { ...answer.headers, ...encoding, "content-length": body.length });
    for (let sent = 0; sent < body.length && !response.destroyed; sent += PACKET_BYTES) {
      const packet = body.subarray(sent, sent + PACKET_BYTES);
      // From when the last packet was due, so that a late timer costs no bandwidth.
      dueAt = freeAt = Math.max(freeAt, dueAt) + (packet.length * 8000) / bitsPerSecond;
      if (dueAt > performance.now()) await untilDue();
      response.write(packet);
    }
    response.end();
  }

  const server = http.createServer((request, response) => relay(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${pathname}${search}${hash}`,
    close: () => server.close().closeAllConnections(),
  };
}
