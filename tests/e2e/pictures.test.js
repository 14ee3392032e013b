import assert from "node:assert/strict";
import { task } from "./support/planner.js";

/** Decodes a file in a blank page, with none of ours to lean on. Gives its size, and its share of pixels in the first ink. */
async function decoded(planner, bytes, type) {
  const blank = await planner.page.context().newPage();
  return blank.evaluate(async (url) => {
    const image = Object.assign(new Image(), { src: url });
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    let blue = 0;
    for (let at = 0; at < data.length; at += 4) blue += data[at + 2] - data[at] > 60;
    return { width: image.width, blue: blue / (data.length / 4) };
  }, `data:${type};base64,${bytes.toString("base64")}`);
}

task("each kind of chart downloads as the same picture in SVG and PNG", async (open) => {
  for (const [link, title] of [
    ["", "Each wait and the running total"],
    ["view=deadline&deadline=60&timeout=5", "Attempts and waits against the deadline"],
    ["view=fleet&seeds=1&duration=100", "Offered load and successes"],
  ]) {
    const planner = await open(link);
    await planner.shows(title);
    await planner.settled();
    const [svg, png] = [await planner.downloadBytes("Download SVG"), await planner.downloadBytes("Download PNG")];
    assert.ok(svg.toString().includes(`<title>${title}`), link);
    const [vector, raster] = [await decoded(planner, svg, "image/svg+xml"), await decoded(planner, png, "image/png")];
    assert.deepEqual([vector.width, raster.width], [800, 1600]);
    assert.ok(vector.blue > 0 && Math.abs(raster.blue / vector.blue - 1) < 0.3, JSON.stringify([link, vector, raster]));
  }
});

task("the Deadline tab's answers are copied as Markdown, with their settings", async (open) => {
  const planner = await open("view=deadline&deadline=60&timeout=5&outage=30");
  await planner.shows("Does not fit");
  await planner.settled();
  assert.match(
    await planner.copy("Copy Markdown"),
    /^### Does it fit a deadline\?\n\n\*\*Does not fit[^]*### Will it outlast an outage\?[^]*Settings: First delay = 1s;.*Deadline = 60[^]*deadline=60/,
  );
});
