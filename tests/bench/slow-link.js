// A slow connection as a proxy, since the browser's own throttling misses a service worker's requests.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const PACKET_BYTES = 1460;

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
    const headers = { ...request.headers, host, "accept-encoding": "gzip" };
    const [answer] = await once((protocol === "https:" ? https : http).get(origin + request.url, { headers }), "response");
    const body = await buffer(answer);
    await untilDue();
    response.writeHead(answer.statusCode, answer.headers);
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
