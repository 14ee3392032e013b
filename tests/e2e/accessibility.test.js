import assert from "node:assert/strict";
import { PHONE, task } from "./support/planner.js";

const STATES = [
  "",
  "jitter=full&retries=100&timeout=2",
  "first=abc&colour=red",
  "view=deadline&jitter=full&timeout=2&deadline=60&outage=60&target=1h",
  "library=stamina&view=compare&b.library=envoy&c.jitter=full",
  "view=layers&l1.timeout=5",
  "view=fleet&seeds=1&fix=yes",
  "view=fleet&scenario=waves",
  "view=fleet&scenario=quota&fix=yes&before.scenario=quota&pace=4",
  "view=import",
  "view=export&export=envoy",
];

for (const colorScheme of ["light", "dark"]) {
  for (const [name, screen] of [["a laptop", {}], ["a phone", PHONE]]) {
    task(`axe finds nothing and nothing overflows, ${colorScheme}, on ${name}`, async (open) => {
      for (const state of STATES) {
        const planner = await open(state, { colorScheme, ...screen });
        assert.deepEqual(await planner.faults(), [], state);
        await planner.page.close();
      }
    });
  }
}
