// Recognises a table by its shape, as scoring/terms/reading/shapes.py does.

import { FENCE } from "./decoration.js";
import { cellsOf, filledLines, namesTerms, topRows } from "./headings.js";
import { readNumber } from "./numbers.js";

const MOST_COLUMNS = 5;
const WORDS = /^(?!\p{Nd})(?=.*[\p{L}_]).*\P{Nd}$/u;

const unfencedRows = (lines, separator) => topRows(lines, separator).filter(({ cells }) => !FENCE.test(cells[0]));
const isFigure = (cell) => readNumber(cell) !== null && !cell.endsWith(".");
const numbersTheRows = (cells) => [0, 1].some((first) => cells.every((cell, index) => cell === `${first + index}`));

/** Recognises an extractor's export, in which each row has one cell of words and the others are numbers. */
export function numberedTable(lines, separators) {
  for (const separator of separators) {
    const rows = unfencedRows(lines, separator);
    const shapes = rows.map(({ cells }) => cells.map((cell) => (isFigure(cell) ? "n" : "w")).join(""));
    const sizeOf = (shape) => shapes.filter((each) => each === shape).length;
    const [shape = ""] = shapes.toSorted((one, other) => sizeOf(other) - sizeOf(one));
    if (!/^(?=..)n*wn*$/.test(shape) || shape.length > MOST_COLUMNS || sizeOf(shape) < 2) continue;
    const [start, words] = [shapes.indexOf(shape), shape.indexOf("w")];
    const hasHeadings = shapes[start - 1]?.length === shape.length;
    const numbers = [...shape].flatMap((_, index) => (index === words ? [] : [index]));
    const fits = (cells) => cells.length === shape.length && numbers.every((index) => isFigure(cells[index]));
    const column = (index) => rows.slice(start).map(({ cells }) => cells[index]);
    if (
      rows.slice(0, start - hasHeadings).every(({ cells }) => cells.length === 1) &&
      filledLines(lines.slice(rows[start].number)).every(
        (line) => FENCE.test(line.text) || fits(cellsOf(line, separator)),
      ) &&
      column(words).some((cell) => WORDS.test(cell))
    ) {
      const scores = numbers.filter((index) => !numbersTheRows(column(index)));
      return { top: rows[start - hasHeadings], hasHeadings, words, scores };
    }
  }
  return undefined;
}

/** Returns the first row of several cells, if one of them heads a column of terms. */
export function termHeadings(lines, separators) {
  for (const separator of separators) {
    const rows = unfencedRows(lines, separator);
    // A list of candidates that the site wrote has one column, with bars between the forms of a line.
    if (rows[0]?.roles.join() === "candidate" && lines.some(({ text }) => text.includes(" | "))) return rows[0];
    const [top, ...divided] = rows.filter(({ cells }) => cells.length > 1);
    if (!top) continue;
    const filled = top.cells.filter(Boolean);
    const isLabelledList = separator === "\t" && filled.length === 2 && namesTerms(filled[0]);
    const below = rows.filter(({ number }) => number > top.number);
    const isTable = top.roles.includes("label") || 2 * divided.length > below.length;
    if (filled.some(namesTerms) && isTable && !isLabelledList) return top;
  }
  return undefined;
}
