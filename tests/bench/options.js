import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

/**
 * @typedef {{url: string, first: string, retries: string, cap?: string, table: string, debounceMs: number}} PeerOptions
 * @typedef {{measures: string[], samples: number, edits: number, dist: string, json: boolean, simulator?: string, peer?: PeerOptions}} Options
 */

const USAGE = `Usage: scripts/bench [options]

  --no-build             measure the build as it stands
  --dist DIR             the build to measure, from the repository's root (dist)
  --only NAME            run this measure alone; may be repeated
  --samples N            timed keystrokes in each case (50)
  --edits N              edits between the two readings of memory (10000)
  --simulator COMMAND    another simulator of contention, which prints how many calls it simulated
  --json                 print JSON in place of Markdown

Another page to measure in the same run. Its durations are typed as bare milliseconds.

  --peer-url URL
  --peer-first CSS       its field for the first delay
  --peer-retries CSS     its field for the number of retries
  --peer-table CSS       its table of the schedule
  --peer-cap CSS         its field for the cap, if it has one
  --peer-debounce MS     its debounce, if it has one, to report times with and without
`;

const FLAGS = {
  help: { type: "boolean" },
  // scripts/bench acts on this one.
  "no-build": { type: "boolean" },
  dist: { type: "string", default: fileURLToPath(new URL("../../dist", import.meta.url)) },
  only: { type: "string", multiple: true },
  samples: { type: "string", default: "50" },
  edits: { type: "string", default: "10000" },
  json: { type: "boolean", default: false },
  simulator: { type: "string" },
  "peer-url": { type: "string" },
  "peer-first": { type: "string" },
  "peer-retries": { type: "string" },
  "peer-table": { type: "string" },
  "peer-cap": { type: "string" },
  "peer-debounce": { type: "string" },
};

/**
 * Exits after --help or a mistake.
 * @param {string[]} args
 * @param {string[]} known the names of the measures
 * @returns {Options}
 */
export function readOptions(args, known) {
  try {
    const { values } = parseArgs({ args, options: FLAGS });
    if (values.help) {
      console.log(`${USAGE}\nMeasures: ${known.join(", ")}`);
      process.exit(0);
    }
    const measures = values.only ?? known;
    const unknown = measures.find((name) => !known.includes(name));
    if (unknown !== undefined) throw new Error(`--only takes one of ${known.join(", ")}, not "${unknown}"`);
    const { dist, json, simulator } = values;
    return { measures, dist, json, simulator, samples: count(values, "samples"), edits: count(values, "edits"), peer: peer(values) };
  } catch (error) {
    console.error(`error: ${error.message}\nSee scripts/bench --help.`);
    process.exit(2);
  }
}

/** @type {(values: Record<string, string>, flag: string, least?: number) => number} */
function count(values, flag, least = 1) {
  const number = Number(values[flag] ?? least);
  if (!Number.isInteger(number) || number < least) throw new Error(`--${flag} takes a whole number from ${least} up`);
  return number;
}

/** @type {(values: Record<string, string>) => PeerOptions | undefined} */
function peer(values) {
  if (!Object.keys(values).some((flag) => flag.startsWith("peer-"))) return undefined;
  const [url, first, retries, table] = ["url", "first", "retries", "table"].map((name) => {
    if (!values[`peer-${name}`]) throw new Error(`a peer needs --peer-${name}`);
    return values[`peer-${name}`];
  });
  return { url, first, retries, table, cap: values["peer-cap"], debounceMs: count(values, "peer-debounce", 0) };
}
