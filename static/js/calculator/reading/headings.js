// Finds a table's row of headings, as scoring/terms/reading/headings.py does.

import { RULES } from "../rules.js";
import { excerpt } from "./notes.js";
import { splitRows } from "./rows.js";

export const SEPARATORS = "\t;,";

const MAX_TITLE_LINES = 10;
const ROLES = {
  variants: /^(?:orthographic(?:al)? |spelling )?variante?s?(?: orthographiques?)?$/,
  lemma: /^(?:candidate?s? .*(?:regroupement|grouping).*|lemm[ae]s?)$/,
  candidate: /^candidat[eo]?s?$/,
  specificity: /^(?:score \(?)?specificit[ey]\)?(?: score)?$/,
  score: /^(?:scores?|pontuacao)(?: \(.*\))?$/,
  frequency: /^(?:frequenc[ey]|freq)$/,
  pattern: /^(?:matrice|pattern)$/,
  pilot: /^pilot$/,
  spec: /^spec$/,
  term: new RegExp(
    "^(?:list[ae]? (?:of|des?|dos) )?(?:candidate?s? |extracted )?" +
      "(?:term(?:e|o|in[eio])?s?|key ?(?:word|phrase|term)s?|mots? cles?|palavras? chave)" +
      "(?: candidat[eo]?s?| extraits?| extraidos?)?$",
  ),
  label: /^(?:label|tag|type|tipo|classe?|etiquette|etiqueta|rotulo|categor(?:y|ie|ia))s?$/,
};

/** Normalises a heading, so that its case, accents, hyphens and underscores do not matter. */
export const keyOf = (heading) => RULES.loose(heading.replaceAll("_", " "));

export function roleOf(heading) {
  const key = keyOf(heading);
  return Object.keys(ROLES).find((role) => ROLES[role].test(key));
}

export const namesTerms = (heading) => ["term", "candidate"].includes(roleOf(heading));

export function warnOfHeading({ number, cells }, notes) {
  notes.warn("guessed-heading", number, { text: excerpt(cells.filter(Boolean).join(" | ")) });
}

export const filledLines = (lines) => lines.filter(({ text }) => /[^\t;,]/.test(text.trim()));

export function cellsOf(line, separator) {
  const [{ cells }] = splitRows([line], separator).rows;
  while (cells.at(-1) === "") cells.pop();
  return cells;
}

/** Returns the first rows as a separator divides them. Each has the lines above it as its `titles`. */
export function topRows(lines, separator) {
  const top = filledLines(lines).slice(0, MAX_TITLE_LINES);
  return top.map((line, index) => ({ ...describeRow(line, separator), titles: top.slice(0, index) }));
}

/** Returns the row with the most known headings, or undefined. */
export function findHeadings(lines, separators = SEPARATORS) {
  return [...separators]
    .flatMap((separator) => topRows(lines, separator))
    .filter(({ layout }) => layout)
    .sort(
      (one, other) => other.known - one.known || one.number - other.number || other.cells.length - one.cells.length,
    )[0];
}

function describeRow(line, separator) {
  const cells = cellsOf(line, separator);
  const [keys, roles] = [cells.map(keyOf), cells.map(roleOf)];
  const known = new Set(roles.filter(Boolean)).size;
  const has = (role) => roles.includes(role);
  // One known word makes no table: “variants” and “frequency” are terms too.
  const isTable =
    known - has("label") > 1 || (has("variants") && cells.length > 2) || keys.join() === "variantes orthographiques";
  const isTermoStat = !has("term") && ["variants", "lemma", "specificity", "pattern"].some(has);
  const layout = isTable && (has("pilot") ? "termsuite" : isTermoStat ? "termostat" : "table");
  return { number: line.number, separator, cells, keys, roles, known, layout };
}
