/**
 * @typedef {{atMost: number} | {atLeast: number}} Target
 * @typedef {{label: string, value: number, unit: keyof typeof DECIMALS, target?: Target}} Row
 * @typedef {{title: string, rows: Row[], notes: string[]}} Section
 */

const DECIMALS = { ms: 1, kB: 1, MB: 1, x: 2, "": 0 };

/** @type {(row: Row) => string} */
function figure({ value, unit }) {
  const digits = DECIMALS[unit];
  return `${value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits })} ${unit}`.trim();
}

/** @type {(row: Row) => string} */
function verdict({ value, unit, target }) {
  if (!target) return "";
  const [bound, met] =
    "atMost" in target
      ? [`at most ${target.atMost}`, value <= target.atMost]
      : [`at least ${target.atLeast}`, value >= target.atLeast];
  return `${bound} ${unit}: ${met ? "met" : "MISSED"}`;
}

/** @type {(rows: Row[]) => string} padded, so that it reads in a terminal too */
function table(rows) {
  const cells = [["Measure", "Result", "Target"], ...rows.map((row) => [row.label, figure(row), verdict(row)])];
  const [a, b, c] = [0, 1, 2].map((column) => Math.max(...cells.map((line) => line[column].length)));
  cells.splice(1, 0, ["-".repeat(a), ":".padStart(b, "-"), "-".repeat(c)]);
  return cells.map(([label, result, target]) => `| ${label.padEnd(a)} | ${result.padStart(b)} | ${target.padEnd(c)} |`).join("\n");
}

/** @type {(report: {machine: string, sections: Section[]}) => string} */
export function toMarkdown({ machine, sections }) {
  return [machine, ...sections.flatMap(({ title, rows, notes }) => [`## ${title}`, table(rows), ...notes])].join("\n\n");
}
