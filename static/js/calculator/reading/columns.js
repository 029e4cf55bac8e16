// Decides which columns of a table hold its forms and its scores, as scoring/terms/reading/columns.py does.

import { findHeadings, keyOf, namesTerms, SEPARATORS, warnOfHeading } from "./headings.js";
import { excerpt } from "./notes.js";
import { numberedTable, termHeadings } from "./shapes.js";

const FORM_ROLES = { termostat: ["variants"], termsuite: ["pilot"], table: ["term", "candidate"] };
const SCORE_ROLES = { termostat: ["specificity", "score"], termsuite: ["spec"], table: ["score", "specificity"] };

/** Returns undefined for a plain list. If the table has no headings, `top` is its first candidate. */
export function chooseColumns(lines, { formsColumn, scoreColumn, columnSeparator }, notes) {
  const separators = columnSeparator || SEPARATORS;
  const known = findHeadings(lines, separators);
  const isVague = !known || (known.layout === "table" && !known.cells.some(namesTerms));
  const shape = isVague ? numberedTable(lines, separators) : undefined;
  const top = shape?.top ?? known ?? termHeadings(lines, separators);
  if (!top) {
    if (formsColumn || scoreColumn) notes.warn("unused-options");
    return undefined;
  }
  const hasHeadings = shape?.hasHeadings ?? true;
  if (hasHeadings && top !== known) warnOfHeading(top, notes);
  const isRenamed = formsColumn && known?.layout === "termostat" && !top.roles.includes("variants");
  const layout = top === known && !isRenamed ? top.layout : "table";

  const forms = shape && !formsColumn ? shape.words : column(top, formsColumn, FORM_ROLES[layout], notes);
  let score = column(top, scoreColumn, hasHeadings ? SCORE_ROLES[layout] : [], notes);
  if (shape && !scoreColumn && !shape.scores.includes(score))
    score = shape.scores.length === 1 ? shape.scores[0] : undefined;
  if (forms === undefined)
    notes.refuse(layout === "termostat" ? "no-variants" : "no-forms", top.number, { columns: columnList(top) });
  if (forms === score) notes.refuse("same-column", top.number, { number: forms + 1 });
  const variants = layout === "table" && !shape && !formsColumn ? column(top, "", ["variants"], notes) : undefined;
  const nameOf = (index) => (hasHeadings && excerpt(top.cells[index])) || index + 1;
  return { layout, top, hasHeadings, forms, score, variants, nameOf };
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
