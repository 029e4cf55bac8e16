// Reads numbers with a decimal point or a decimal comma, as scoring/terms/reading/numbers.py does.

import { excerpt } from "./notes.js";

const NUMBER = /^[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2}([,.'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;
const LONGEST_NUMBER = 100;

/** Returns null for anything but a finite number. */
export function readNumber(cell) {
  const text = cell.trim().replace("−", "-");
  if (text.length > LONGEST_NUMBER) return null;
  const digits = NUMBER.test(text) ? text : GROUPED.test(text) && text.replaceAll(text.match(GROUPED)[1], "");
  const value = digits ? Number(digits.replace(",", ".")) : NaN;
  return Number.isFinite(value) ? value : null;
}

export function readScores(cells, notes) {
  const isAmbiguous = (text) => NUMBER.test(text) && GROUPED.test(text); // such as “1,234”
  const lastMark = (text) => text.match(/[.,]/g)?.at(-1);
  const isMixed = [...".,"].every((mark) => cells.some(({ text }) => text.includes(mark)));
  const sureMarks = new Set(
    cells
      .filter(({ text }) => !isAmbiguous(text))
      .map(({ text }) => lastMark(text))
      .filter(Boolean),
  );
  return cells.map(({ number, text }) => {
    const value = readNumber(text);
    if (!text) notes.problem("no-score", number);
    else if (value === null) notes.problem("bad-score", number, { text: excerpt(text) });
    else if (isMixed && isAmbiguous(text) && !(sureMarks.size === 1 && sureMarks.has(lastMark(text)))) {
      notes.problem("ambiguous-score", number, { text: excerpt(text) });
    }
    return value;
  });
}
