// Divides lines into cells, with a spreadsheet's quotes.

// Joute writes an apostrophe before what a spreadsheet would take for a formula or an error.
const DEFUSED = /(?<=^|[;\t])'(?='*(?:[ "]*[-=+@]|(?:#[^\s;]+|Err ?:\d{3})$))/g;

export const undefused = (cell) => cell.replace(DEFUSED, "");

/** A row has the number of its first line, and its trimmed cells. `brokenAt` is where quoting stopped making sense. */
export function splitRows(lines, separator) {
  const { rows, brokenAt } = quotedRows(lines, separator);
  if (!brokenAt) return { rows };
  return {
    rows: lines.map(({ number, text }) => ({ number, cells: text.split(separator).map((cell) => cell.trim()) })),
    brokenAt,
  };
}

function quotedRows(lines, separator) {
  const text = lines.map((line) => `${line.text}\n`).join("");
  const cell = new RegExp(
    ` *(?:"([^"]*(?:""[^"]*)*)"|([^ "${separator}\n][^${separator}\n]*))?([${separator}\n])`,
    "y",
  );
  const rows = [];
  let row = { number: lines[0]?.number, cells: [] };
  let next = row.number;
  while (cell.lastIndex < text.length) {
    const [whole, quoted, bare = "", end] = cell.exec(text) ?? [];
    // A tab within quotes means that two stray ones have swallowed what lies between them.
    if (!whole || (separator === "\t" && quoted?.includes("\t"))) return { brokenAt: row.number };
    row.cells.push((quoted?.replaceAll('""', '"') ?? bare).replace(/[\n\t]/g, " ").trim());
    next += whole.split("\n").length - 1;
    if (end === "\n") {
      rows.push(row);
      row = { number: next, cells: [] };
    }
  }
  return { rows };
}
