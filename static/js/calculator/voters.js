// Gives each annotator one vote, as scoring/kinds/annotators.py and scoring/terms/reading/annotations.py do.

const COPY_MARKS = /^(?:copy of|copie de|cópia de) |(?: ?\(\d+\)|[-_ ]{1,3}(?:copy|copie|cópia)(?: \d+)?)+$/g;
const FEWEST_TERMS_OF_A_COPY = 10;

/** Returns a key that is equal for one annotator's files, such as AB, ab and “AB (1)”. */
export const annotatorKey = (name) => name.normalize("NFC").toLowerCase().trim().replace(COPY_MARKS, "");

/** Sorts a file before its later copies. */
export const byName = ({ name: one }, { name: other }) => one.length - other.length || (one > other) - (one < other);

/** Returns the lists that vote, and a warning for each list that has the same terms as another. */
export function voting(annotators) {
  const voters = [];
  const remarks = new Map();
  for (const annotator of annotators.toSorted(byName).reverse()) {
    const { terms, reference } = annotator;
    const hasSameTerms = ({ reference: { exact } }) =>
      exact.size === reference.exact.size && [...exact.keys()].every((form) => reference.exact.has(form));
    const twin = voters.find(hasSameTerms);
    const isCopy = terms.length >= FEWEST_TERMS_OF_A_COPY && twin?.terms.join("\n") === terms.join("\n");
    if (twin) remarks.set(annotator, [{ code: isCopy ? "copied-list" : "same-list", values: { name: twin.name } }]);
    if (!isCopy) voters.push(annotator);
  }
  return { voters, remarks };
}
