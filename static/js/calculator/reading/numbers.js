// Reads numbers with a decimal point or a decimal comma, as scoring/terms/reading/numbers.py does.

import { excerpt } from "./notes.js";

const NUMBER = /^[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2}([,.'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;
const LONGEST_NUMBER = 100;

/** Returns null for anything but a finite number. */
export function readNumber(cell) {
  if (cell.trim().length > LONGEST_NUMBER) return null;
  const text = cell.trim().replace("−", "-").replace(/\s?%$/, "e-2");
  const digits = NUMBER.test(text) ? text : GROUPED.test(text) && text.replaceAll(text.match(GROUPED)[1], "");
  const value = digits ? Number(digits.replace(",", ".")) : NaN;
  return Number.isFinite(value) ? value : null;
}

export function readScores(cells, notes) {
  const values = cells.map(({ number, text }) => {
    const value = readNumber(text);
    if (!text) notes.problem("no-score", number);
    else if (value === null) notes.problem("bad-score", number, { text: excerpt(text) });
    return value ?? 0;
  });
  const first = cells.findIndex(({ text }, at) => text.includes("%") && values[at]);
  if (first >= 0) notes.warn("percentage", cells[first].number, { text: cells[first].text, value: `${values[first]}` });
  return withThousands(values, cells, notes);
}

const isAmbiguous = ({ text }) => NUMBER.test(text) && GROUPED.test(text);
const goes = (scores, sign) => scores.every((score, index) => !index || sign * score >= sign * scores[index - 1]);
const isSorted = (scores) => goes(scores, 1) || goes(scores, -1);

/** Returns the decimal mark that a number shows or, like “1,234,567”, implies. */
function decimalMark({ text }) {
  const last = text.match(/[.,]/g).at(-1);
  return text.split(last).length === 2 ? last : ".,".replace(last, "");
}

/** Settles the scores such as “1,234”, by the other cells' marks, the order of the lines, or whole numbers nearby. */
function withThousands(asDecimals, cells, notes) {
  const ambiguous = cells.filter(isAmbiguous);
  if (!ambiguous.length) return asDecimals;
  const sure = cells.filter((cell) => /[.,]/.test(cell.text) && !isAmbiguous(cell));
  const asThousands = cells.map((cell, at) => (isAmbiguous(cell) ? +cell.text.replace(/[.,]/, "") : asDecimals[at]));
  const [marks, sureMarks] = [ambiguous, sure].map((some) => [...new Set(some.map(decimalMark))].join(""));

  if (marks.length === 1 && sureMarks === marks) return asDecimals;
  if (marks.length === 1 && sureMarks.length === 1 && sure.some(({ text }) => GROUPED.test(text))) return asThousands;
  if (new Set(marks + sureMarks).size > 1) {
    for (const cell of ambiguous)
      if (sureMarks !== decimalMark(cell)) notes.problem("mixed-marks", cell.number, { text: excerpt(cell.text) });
    return asDecimals;
  }
  const hasWholeNumbers = ambiguous.length < cells.length;
  const isOrderedByThousands = isSorted(asThousands) && !isSorted(asDecimals);
  const scores = isOrderedByThousands || (hasWholeNumbers && !goes(asDecimals, -1)) ? asThousands : asDecimals;
  const [first] = ambiguous;
  if (hasWholeNumbers || marks === ",")
    notes.warn("ambiguous-score", first.number, { text: first.text, value: `${scores[cells.indexOf(first)]}` });
  return scores;
}
