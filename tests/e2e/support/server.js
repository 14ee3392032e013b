import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import compression from "compression";
import express from "express";

/**
 * Serves a built site on a free loopback port, compressed as a static host would.
 * @param {string | URL} directory
 * @param {{prefix?: string}} [options] the sub-path to serve it under, such as "/tools/backoff"
 * @returns {Promise<{url: string, close: () => Promise<void>}>} `url` ends in a slash
 */
export async function serve(directory, { prefix = "" } = {}) {
  const root = directory instanceof URL ? fileURLToPath(directory) : directory;
  if (!existsSync(path.join(root, "index.html"))) throw new Error(`${root} has no index.html. Run scripts/build.`);

  const base = path.posix.join("/", prefix, "/");
  const server = express().use(compression()).use(base, express.static(root)).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${base}`,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}
