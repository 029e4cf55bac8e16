// The three matching rules, as scoring/terms/rules.py has them.

const LOOSE_EQUIVALENTS = { œ: "oe", æ: "ae" };
const HIGHEST_MARK = "\u0345";

const respaced = (text) => text.replace(/\p{White_Space}+/gu, " ").replace(/^ | $/g, "");
// Scripts cannot ask for a combining class, but decomposition moves every mark that has one in front of the highest.
const combines = (mark) => mark === HIGHEST_MARK || (HIGHEST_MARK + mark).normalize("NFD")[0] !== HIGHEST_MARK;

const exact = (term) => respaced(term.normalize("NFC")).replace(/[’‘ʼ]/g, "'");
const lowercase = (term) => exact(term).toLowerCase();
const loose = (term) =>
  respaced(
    lowercase(term)
      .normalize("NFD")
      .replace(/\p{M}/gu, (mark) => (combines(mark) ? "" : mark))
      .replace(/[-\u2010-\u2015œæ]/g, (character) => LOOSE_EQUIVALENTS[character] ?? " "),
  );

export const RULES = { exact, lowercase, loose };
export const alphabetically = new Intl.Collator("en").compare;

/** Maps each distinct form of these terms to its first spelling. */
export function spellings(terms, rule) {
  const written = new Map();
  for (const term of terms) {
    const form = RULES[rule](term);
    if (form && !written.has(form)) written.set(form, term);
  }
  return written;
}
