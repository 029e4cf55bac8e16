// Reads a plain list, as scoring/terms/reading/lists.py does: one term a line, which a tab and a label may follow.

import { FENCE, MARKER, MODEL_TOKEN, warnOfOddLines, withoutDecoration, withoutLeadingNumbers } from "./decoration.js";
import { namesTerms, roleOf, warnOfHeading } from "./headings.js";
import { excerpt } from "./notes.js";
import { splitRows, undefused } from "./rows.js";

export const LONGEST_TERM = 1000;
export const MARKUP = new RegExp(
  String.raw`^(?!${MODEL_TOKEN})(?:<[?!]|<[A-Za-z][\p{L}\p{N}_:-]*(?:\s[^<>]*)?>)`,
  "u",
);

const XML_START = /^(?:<\?xml |<(?:martif|tbx)[ >])/;
const JSON_START = /^[[{]\s*(?:$|["'{[]|[\]}]$)/;
const DECIMAL_COMMA = /(?<=\p{Nd}),(?=\p{Nd}+[- ][\p{L}\p{N}_])/gu;
// A word processor puts a tab after a bullet, which makes no column.
const TAB_AFTER_MARKER = new RegExp(String.raw`^\s*(${MARKER})\t`, "u");
const LINES_FOR_A_TITLE = 4;
const FEWEST_LABELLED_ROWS = 3;
const SAMPLE_SIZE = 200;

export const isTooLong = (text) => text.length > LONGEST_TERM && [...text].length > LONGEST_TERM;

export function readList(allLines, notes) {
  // A spreadsheet saves an empty row as its separators.
  const filled = allLines.filter(({ text }) => /[^,;]/.test(text.trim()));
  for (const { number, text } of filled)
    if (isTooLong(text)) notes.problem("long-line", number, { limit: LONGEST_TERM });
  notes.stopAtProblems();
  for (const { number, text } of filled.filter(({ isHeading }) => isHeading))
    warnOfHeading({ number, cells: text.split("\t").map((cell) => cell.trim()) }, notes);
  const body = filled.filter(({ isHeading }) => !isHeading);
  const cells = firstColumn([...";,"].reduce(withoutEmptyColumns, body), notes);
  refuseOtherShapes(cells, notes);
  const bare = cells.map(({ number, text }) => ({ number, text: undefused(unquoted(text)) })).filter(({ text }) => text);
  const terms = withoutLeadingNumbers(withoutDecoration(bare, notes), notes);
  const [first] = terms;
  if (first && namesTerms(first.text) && !cells.find(({ number }) => number === first.number).isLabelled)
    warnOfHeading({ ...terms.shift(), cells: [first.text] }, notes);
  warnOfOddLines(terms, notes);
  notes.stopAtProblems();
  if (!terms.length) notes.refuse("empty-list");
  notes.fact("list", { count: terms.length });
  return terms.map(({ text }) => text);
}

/** Removes the separators that end every line, which a spreadsheet writes for its empty columns. */
function withoutEmptyColumns(lines, separator) {
  const ending = new RegExp(`${separator}*$`);
  const rows = lines.filter(({ text }) => !FENCE.test(text));
  if (!rows.every(({ text }) => text.trimEnd().endsWith(separator))) return lines;
  const count = rows.reduce((least, { text }) => Math.min(least, text.trimEnd().match(ending)[0].length), Infinity);
  return lines.map((line) => (FENCE.test(line.text) ? line : { ...line, text: line.text.trimEnd().slice(0, -count) }));
}

function unquoted(text) {
  return /^"(?:[^"]|"")+"$/.test(text) ? text.slice(1, -1).replaceAll('""', '"').trim() : text;
}

function firstColumn(filled, notes) {
  const tabbed = filled.map(({ number, text: whole }) => {
    const text = whole.replace(TAB_AFTER_MARKER, "$1 ");
    return {
      number,
      text,
      cells: text
        .split("\t")
        .map((cell) => cell.trim())
        .filter(Boolean),
    };
  });
  const lines = tabbed.some(({ cells }) => cells.length > 1) ? tabbed : (csvRows(tabbed) ?? tabbed);
  const rows = lines.filter(({ cells }) => cells.length > 1);
  if (rows.length) {
    checkColumns(rows, lines.length, notes);
    checkLoneCells(lines, rows, notes);
    const index = lines.indexOf(rows[0]);
    const cells = rows[0].cells.map(unquoted);
    const isNamed = cells.some(namesTerms) || ["label", "score", "frequency"].includes(roleOf(cells[1]));
    const isALabel = rows.some((row, at) => at && row.cells[1] === rows[0].cells[1]);
    if (index < LINES_FOR_A_TITLE && isNamed && !isALabel) {
      warnOfHeading({ ...rows[0], cells }, notes);
      lines.splice(index, 1);
      rows.shift();
    }
  }
  const labelled = rows.find(({ cells }) => cells[1]);
  if (labelled) notes.fact("labels", { label: excerpt(labelled.cells[1]) });
  return lines.map(({ number, cells }) => ({ number, text: cells[0], isLabelled: cells.length > 1 }));
}

/** Divides a list that was saved as CSV, if each line has two cells and the second repeats itself as labels do. */
function csvRows(lines) {
  for (const separator of ";,") {
    if (lines.length < FEWEST_LABELLED_ROWS || !lines.every(({ text }) => text.includes(separator))) continue;
    const rows = lines.map((line) => ({ ...line, cells: splitRows([line], separator).rows[0].cells }));
    // A spreadsheet writes no space after the comma, as a person does inside a term.
    const isSaved = ({ text, cells }) =>
      cells.length === 2 && cells[0] && !text.replace(/"[^"]*"/g, "").includes(`${separator} `);
    const labels = [...new Set(rows.map(({ cells }) => cells[1]))];
    if (rows.every(isSaved) && 3 * labels.length <= 2 * rows.length && !labels.some((label) => /^\d/.test(label)))
      return rows;
  }
  return undefined;
}

function checkColumns(rows, lineCount, notes) {
  const complain = (code, { number, cells }) => notes.problem(code, number, { text: excerpt(cells.join(" | ")) });
  const wide = rows.filter(({ cells }) => cells.length > 2);
  const withoutLetters = rows.filter(({ cells }) => !/\p{L}/u.test(cells[0]));
  if (wide.length * 2 > lineCount) complain("other-table", wide[0]);
  else if (withoutLetters.length * 2 > rows.length) complain("other-table", withoutLetters[0]);
  else for (const row of wide) complain("wide-line", row);

  const distinct = (column) => new Set(rows.map(({ cells }) => cells[column])).size;
  if (distinct(0) * 2 <= distinct(1))
    notes.warn("swapped-columns", rows[0].number, { text: excerpt(rows[0].cells[0]) });
}

function checkLoneCells(lines, rows, notes) {
  const indentOf = ({ text }) => text.match(/^\t*/)[0].length;
  const indent = rows.reduce((least, row) => Math.min(least, indentOf(row)), Infinity);
  const lone = lines.filter(({ cells }) => cells.length === 1);
  for (const line of lone) {
    if (indentOf(line) > indent) notes.problem("no-term", line.number, { text: excerpt(line.text) });
    else if (lone.length < rows.length) notes.warn("no-label", line.number, { text: excerpt(line.text) });
  }
}

function refuseOtherShapes(lines, notes) {
  const sample = lines.slice(0, SAMPLE_SIZE).filter(({ text }) => !FENCE.test(text));
  if (sample[0]?.text.endsWith(":")) sample.shift();
  if (!sample.length) return;
  if (MARKUP.test(sample[0].text)) notes.refuse("markup", sample[0].number);
  const xml = sample.find(({ text }) => XML_START.test(text));
  if (xml) notes.refuse("late-xml", xml.number);
  if (JSON_START.test(sample[0].text)) notes.refuse("json", sample[0].number);
  // Terms may hold commas, but not on nearly every line, nor many on an only line.
  for (const separator of ";|,") {
    const counts = sample.map(
      ({ text }) =>
        text
          .replace(/"[^"]*"/g, "")
          .replace(DECIMAL_COMMA, "")
          .split(separator).length - 1,
    );
    const divided = sample.filter((_, index) => counts[index]);
    if (divided.length >= 0.8 * sample.length && counts.reduce((sum, count) => sum + count) >= 3) {
      notes.refuse("divided-lines", divided[0].number, { separator, text: excerpt(divided[0].text) });
    }
  }
}
