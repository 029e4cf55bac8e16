// Reads a table, as scoring/terms/reading/tables.py does. A row is a candidate, with all its variants.

import { FENCE, warnOfOddLines, withoutDecoration } from "./decoration.js";
import { isTooLong, LONGEST_TERM } from "./lists.js";
import { excerpt } from "./notes.js";
import { readScores } from "./numbers.js";
import { splitRows, undefused } from "./rows.js";

const COLUMN_SEPARATORS = { "\t": "tabs", ";": "semicolons", ",": "commas" };
// The first of these separators that occurs in the column is used.
const VARIANT_SEPARATORS = { termostat: ["___", "|", ";", ","], termsuite: [], table: ["___", "|"] };
const TOTAL = /^(?:grand )?tota(?:ls?|ux|is)(?: général| geral)? ?:?$/i;

export function readTable(lines, columns, options, notes) {
  const { layout, top, nameOf } = columns;
  const rows = readRows(lines, columns, notes);
  const hasVariants = columns.variants !== undefined;
  const cells = formCells(rows, columns, notes, !hasVariants && !options.variantSeparator);
  const variants = hasVariants ? columnOf(rows, columns.variants) : [];
  if (hasVariants)
    notes.warn("two-columns", top.number, { forms: nameOf(columns.forms), variants: nameOf(columns.variants) });
  const separator = hasVariants
    ? variantSeparator(variants, "termostat", options.variantSeparator, notes)
    : variantSeparator(cells, layout, options.variantSeparator, notes);
  const moreForms = formsByLine(variants, separator, notes);
  const candidates = [...formsByLine(cells, hasVariants ? "" : separator, notes)];

  const scoreCells = candidates.map(([number]) => ({ number, text: rows.get(number)[columns.score] }));
  const scores = columns.score === undefined ? [] : readScores(scoreCells, notes);
  warnOfScoreOrder(scores, options.sign, notes);
  notes.stopAtProblems();
  if (!candidates.length) notes.refuse("empty-table");

  notes.fact(layout, { count: candidates.length });
  if (top.cells.length > 1) notes.fact(COLUMN_SEPARATORS[top.separator]);
  if (scores.length) notes.fact("columns", { forms: nameOf(columns.forms), score: nameOf(columns.score) });
  else notes.fact("forms-column", { forms: nameOf(columns.forms) });
  notes.fact(separator ? "variant-separator" : "single-forms", { mark: separator });
  return candidates.map(([number, forms], index) => ({
    forms: [...forms, ...(moreForms.get(number) ?? [])],
    score: scores[index] ?? null,
  }));
}

/** Reads a table as a reference list. */
export function readTermColumn(lines, columns, notes) {
  const rows = readRows(lines, { ...columns, score: undefined }, notes);
  const terms = [...formsByLine(formCells(rows, columns, notes), "", notes).values()].flat();
  notes.stopAtProblems();
  if (!terms.length) notes.refuse("empty-list");
  notes.fact("term-column", { count: terms.length, forms: columns.nameOf(columns.forms) });
  return terms;
}

/** Returns the cells of each row that holds a candidate, keyed by its line. */
function readRows(lines, columns, notes) {
  const { top, hasHeadings } = columns;
  for (const { number, text } of top.titles) notes.warn("title-line", number, { text: excerpt(text) });
  const { rows, brokenAt } = splitRows(lines.slice(top.number - !hasHeadings), top.separator);
  // Extractors write their tabs without quoting, so there a stray quote is part of a term.
  if (brokenAt && top.separator !== "\t") notes.refuse("bad-quotes", brokenAt);
  return new Map(rows.filter((row) => isCandidate(row, columns, notes)).map(({ number, cells }) => [number, cells]));
}

function isCandidate({ number, cells }, { top, hasHeadings, forms, score }, notes) {
  const width = top.cells.length;
  const about = () => ({ text: excerpt(cells.filter(Boolean).join(" | ")), count: cells.length, width });
  if (!cells.some(Boolean)) return false;
  if (FENCE.test(cells[0])) notes.warn("not-a-term", number, about());
  else if (cells.length <= Math.max(forms, score ?? 0)) notes.problem("short-row", number, about());
  else if (cells.slice(width).some(Boolean)) notes.problem("extra-cell", number, about());
  else if (hasHeadings && width > 1 && top.cells.every((cell, index) => cell === cells[index]))
    notes.warn("heading", number, about());
  else if (!cells[forms]) notes.warn("no-form", number, about());
  else return true;
  return false;
}

const columnOf = (rows, index) =>
  [...rows].filter(([, cells]) => cells[index]).map(([number, cells]) => ({ number, text: undefused(cells[index]) }));

/** A table that is no extractor's is cleaned and checked as a list is. */
function formCells(rows, { layout, forms }, notes, holdVariants = false) {
  if (layout !== "table") return columnOf(rows, forms);
  const cells = withoutDecoration(columnOf(rows, forms), notes);
  warnOfOddLines(cells, notes, holdVariants);
  const last = cells.at(-1);
  if (last && TOTAL.test(last.text)) notes.warn("doubtful-term", last.number, last);
  return cells;
}

function variantSeparator(cells, layout, asked, notes) {
  if (asked) return VARIANT_SEPARATORS.termostat.includes(asked) ? asked : "";
  const holding = (separator) => cells.find(({ text }) => text.includes(separator));
  const separator = VARIANT_SEPARATORS[layout].find(holding) ?? "";
  const warn = (code, { number, text }) => notes.warn(code, number, { text: excerpt(text) });
  const listing = separator || layout !== "table" ? [] : cells.filter(({ text }) => /[;,]/.test(text));
  if (separator === ",") warn("divided-at-commas", holding(","));
  if (listing.length * 10 > cells.length) warn("undivided", listing[0]);
  return separator;
}

function formsByLine(cells, separator, notes) {
  const byLine = new Map();
  for (const { number, text } of cells) {
    const forms = (separator ? text.split(separator) : [text]).map((form) => form.trim()).filter(Boolean);
    if (forms.some(isTooLong)) notes.problem("long-form", number, { limit: LONGEST_TERM });
    else if (forms.length) byLine.set(number, forms);
    else notes.warn("no-form", number, { text: excerpt(text) });
  }
  return byLine;
}

/** Extractors write their best candidate first, so this warns if the file would be ranked from its end. */
function warnOfScoreOrder(scores, sign, notes) {
  const steps = scores.slice(1).map((score, index) => sign * Math.sign(score - scores[index]));
  const [better, worse] = [1, -1].map((way) => steps.filter((step) => step === way).length);
  if (better >= Math.max(2, 4 * worse)) notes.warn(sign > 0 ? "rising-scores" : "falling-scores");
}
