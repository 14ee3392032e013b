import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { readFile, readdir } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { RELEASE, newProfile, openTab, scratch } from "./support/hosting.js";

const ROOT = fileURLToPath(new URL("../../", import.meta.url));

async function unpack(t) {
  const folder = await scratch(t);
  execFileSync("tar", ["-xzf", path.join(ROOT, "target/backoff-planner.tar.gz"), "-C", folder]);
  return folder;
}

async function servePlainly(t, cwd) {
  const server = spawn("python3", ["-u", "-m", "http.server", "--bind", "127.0.0.1", "0"], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => server.kill());
  for await (const line of createInterface(server.stdout)) return `http://127.0.0.1:${line.match(/port (\d+)/)[1]}/`;
  throw new Error("Python's file server did not start.");
}

test("the release archive does the main job from a plain file server", async (t) => {
  const url = await servePlainly(t, await unpack(t));
  const planner = await openTab(await newProfile(t), `${url}backoff-planner`);
  await planner.enter({ "First delay": "100ms", Retries: "3" });
  await planner.shows("Gives up after 700 ms of waiting.");
  assert.match(await planner.download("Download CSV"), /\r\n3,0.4,0.4,0.4,0.4,0.7,0.7,0.7\r\n$/);
  assert.equal(JSON.parse(await planner.download("Download JSON")).attempts, 4);
});

test("the release names no folder of the machine that built it", async (t) => {
  const folder = path.join(await unpack(t), "backoff-planner", RELEASE);
  for (const name of await readdir(folder)) {
    const content = await readFile(path.join(folder, name));
    assert.deepEqual([ROOT, `${os.homedir()}/.`, "/registry/src/"].filter((part) => content.includes(part)), [], name);
  }
});
