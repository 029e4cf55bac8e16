// Reads TermoStat's table, as scoring/terms/reading/tables.py does. A line is a candidate, with all its variants.

import { keyOf } from "./headings.js";
import { isTooLong, LONGEST_TERM } from "./lists.js";
import { excerpt } from "./notes.js";
import { readScores } from "./numbers.js";
import { splitRows } from "./rows.js";

const COLUMN_SEPARATORS = { "\t": "tabs", ";": "semicolons", ",": "commas" };
// The first of these separators that occurs in the column is used.
const VARIANT_SEPARATORS = ["___", "|", ";", ","];

export function readTermoStat(lines, top, options, notes) {
  const formsAt = column(top, options.formsColumn, ["variants"], notes);
  const scoreAt = column(top, options.scoreColumn, ["specificity", "score"], notes);
  if (formsAt === undefined) notes.refuse("no-variants", top.number, { columns: columnList(top) });
  if (formsAt === scoreAt) notes.refuse("same-column", top.number, { number: formsAt + 1 });
  for (const { number, text } of top.titles) notes.warn("title-line", number, { text: excerpt(text) });

  const { rows: all, brokenAt } = splitRows(lines.slice(top.number), top.separator);
  // TermoStat writes its tabs without quoting, so there a stray quote is part of a term.
  if (brokenAt && top.separator !== "\t") notes.refuse("bad-quotes", brokenAt);
  const filled = all.filter((row) => isDataRow(row, top, Math.max(formsAt, scoreAt ?? 0), notes));
  const separator = variantSeparator(filled, formsAt, options.variantSeparator, notes);
  const rows = filled
    .map((row) => ({ ...row, forms: formsOf(row, formsAt, separator, notes) }))
    .filter(({ forms }) => forms.length);
  const scores =
    scoreAt === undefined
      ? []
      : readScores(
          rows.map(({ number, cells }) => ({ number, text: cells[scoreAt] })),
          notes,
        );
  notes.stopAtProblems();
  if (!rows.length) notes.refuse("empty-table");

  notes.fact("termostat", { count: rows.length });
  notes.fact(COLUMN_SEPARATORS[top.separator]);
  const names = { forms: excerpt(top.cells[formsAt]), score: excerpt(top.cells[scoreAt] ?? "") };
  notes.fact(scores.length ? "columns" : "forms-column", names);
  notes.fact(separator ? "variant-separator" : "single-forms", { mark: separator });
  return rows.map(({ forms }, index) => ({ forms, score: scores[index] ?? null }));
}

function column(top, askedName, roles, notes) {
  const where = (values, wanted) => values.flatMap((value, index) => (value === wanted ? [index] : []));
  const name = askedName?.trim();
  if (/^\d+$/.test(name) && top.cells[name - 1] !== undefined) return name - 1;
  const [first, second] = name
    ? where(top.keys, keyOf(name))
    : where(top.roles, roles.find((role) => top.roles.includes(role)) ?? null);
  if (name && first === undefined) notes.refuse("no-column", top.number, { name: excerpt(name), columns: columnList(top) });
  if (second)
    notes.refuse("repeated-column", top.number, {
      first: first + 1,
      second: second + 1,
      name: excerpt(top.cells[first]),
    });
  return first;
}

const columnList = (top) => top.cells.map((cell, index) => `${index + 1} “${excerpt(cell)}”`).join(", ");
const rowExcerpt = (cells) => excerpt(cells.filter(Boolean).join(" | "));

function isDataRow({ number, cells }, top, lastNeeded, notes) {
  const width = top.cells.length;
  if (!cells.some(Boolean)) return false;
  if (cells.length <= lastNeeded)
    notes.problem("short-row", number, { text: rowExcerpt(cells), count: cells.length, width });
  else if (cells.slice(width).some(Boolean)) notes.problem("extra-cell", number, { text: rowExcerpt(cells) });
  else if (width > 1 && top.cells.every((cell, index) => cell === cells[index]))
    notes.warn("heading", number, { text: rowExcerpt(cells) });
  else return true;
  return false;
}

function variantSeparator(rows, formsAt, asked, notes) {
  if (asked) return VARIANT_SEPARATORS.includes(asked) ? asked : "";
  const holding = (separator) => rows.find(({ cells }) => cells[formsAt].includes(separator));
  const separator = VARIANT_SEPARATORS.find(holding) ?? "";
  if (separator === ",")
    notes.warn("divided-at-commas", holding(",").number, { text: excerpt(holding(",").cells[formsAt]) });
  return separator;
}

function formsOf({ number, cells }, formsAt, separator, notes) {
  const forms = (separator ? cells[formsAt].split(separator) : [cells[formsAt]])
    .map((form) => form.trim())
    .filter(Boolean);
  if (!forms.length) notes.warn("no-form", number, { text: rowExcerpt(cells) });
  if (forms.some(isTooLong)) notes.problem("long-form", number, { limit: LONGEST_TERM });
  return forms;
}
