// Finds a table's row of headings, as scoring/terms/reading/headings.py does.

import { RULES } from "../rules.js";
import { splitRows } from "./rows.js";

const MAX_TITLE_LINES = 10;
const ROLES = {
  variants: /^(?:orthographic(?:al)? |spelling )?variante?s?(?: orthographiques?)?$/,
  lemma: /^(?:candidate?s?(?: .*(?:regroupement|grouping).*)?|lemm[ae]s?)$/,
  specificity: /^(?:score \(?)?specificit[ey]\)?(?: score)?$/,
  score: /^scores?(?: \(.*\))?$/,
  frequency: /^(?:frequenc[ey]|freq)$/,
  pattern: /^(?:matrice|pattern)$/,
  pilot: /^pilot$/,
  spec: /^spec$/,
  term: /^terme?s?$/,
};

/** Normalises a heading, so that its case, accents, hyphens and underscores do not matter. */
export const keyOf = (heading) => RULES.loose(heading.replaceAll("_", " "));

/** Returns the row with the most known headings, or undefined. The lines above it are its `titles`. */
export function findHeadings(lines, askedSeparator) {
  const top = lines.filter(({ text }) => /[^\t;,]/.test(text.trim())).slice(0, MAX_TITLE_LINES);
  const rows = top.flatMap((line, index) =>
    [...(askedSeparator || "\t;,")].map((separator) => ({
      ...describeRow(line, separator),
      titles: top.slice(0, index),
    })),
  );
  return rows
    .filter(({ isTable }) => isTable)
    .sort(
      (one, other) => other.known - one.known || one.number - other.number || other.cells.length - one.cells.length,
    )[0];
}

function describeRow(line, separator) {
  const [{ cells }] = splitRows([line], separator).rows;
  while (cells.at(-1) === "") cells.pop();
  const keys = cells.map(keyOf);
  const roles = keys.map((key) => Object.keys(ROLES).find((role) => ROLES[role].test(key)));
  const known = new Set(roles.filter(Boolean)).size;
  const has = (role) => roles.includes(role);
  // One known word makes no table: “variants” and “frequency” are terms too.
  const isTable = known > 1 || (has("variants") && cells.length > 2) || keys.join() === "variantes orthographiques";
  const isTermoStat = !has("pilot") && ["variants", "lemma", "specificity"].some(has);
  return { number: line.number, separator, cells, keys, roles, known, isTable, isTermoStat };
}
