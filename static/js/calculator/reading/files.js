// Recognises a file's layout and reads it. Each reader gives its `notes`, and its result unless the file is refused.

import { referenceOf, runOf } from "../counting.js";
import { readLines } from "./decoding.js";
import { findHeadings } from "./headings.js";
import { MARKUP, readList } from "./lists.js";
import { excerpt, Notes, Refusal } from "./notes.js";
import { readTbx } from "./tbx.js";
import { readTermoStat } from "./termostat.js";

const MEBIBYTE = 2 ** 20;
const LARGEST_FILE = 16 * MEBIBYTE;

export function readReference(file) {
  return readFile(file, {}, (lines, notes) => {
    const top = findHeadings(lines);
    if (top?.isTermoStat) notes.refuse("table-as-reference", top.number);
    return { reference: referenceOf(readList(lines, notes)) };
  });
}

/** Returns the `run`, its `layout`, and its distinct `scores` from the lowest up. */
export function readRun(file, options = {}) {
  return readFile(file, options, (lines, notes) => {
    const [layout, candidates] = readCandidates(lines, options, notes);
    const scores = [...new Set(candidates.map(({ score }) => score))].filter((score) => score !== null);
    return { layout, run: runOf(candidates), scores: scores.sort((one, other) => one - other) };
  });
}

function readCandidates(lines, options, notes) {
  if (MARKUP.test(lines.find(({ text }) => text.trim())?.text.trim() ?? "")) return ["tbx", readTbx(lines, notes)];
  const top = findHeadings(lines, options.columnSeparator);
  if (top?.isTermoStat) return ["termostat", readTermoStat(lines, top, options, notes)];
  if (top) notes.refuse("other-table", top.number, { text: excerpt(top.cells.join(" | ")) });
  if (Object.entries(options).some(([name, value]) => value && name !== "encoding")) notes.warn("unused-options");
  return ["list", readList(lines, notes).map((term) => ({ forms: [term], score: null }))];
}

async function readFile(file, options, read) {
  const notes = new Notes();
  try {
    if (file.size > LARGEST_FILE) notes.refuse("too-large", null, { limit: LARGEST_FILE / MEBIBYTE });
    const buffer = await file.arrayBuffer().catch(() => notes.refuse("unreadable"));
    return { notes, ...read(await readLines(new Uint8Array(buffer), notes, options.encoding), notes) };
  } catch (error) {
    if (error instanceof Refusal) return { notes };
    throw error;
  }
}
