// The three matching rules, as scoring/terms/rules.py has them.

export const LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆĳ";
export const APOSTROPHE_LOOK_ALIKES = "´`′‛";
const LOOSE_EQUIVALENTS = Object.fromEntries([
  ...Object.entries({ œ: "oe", æ: "ae" }),
  ...[...LIGATURES].map((ligature) => [ligature, ligature.normalize("NFKD")]),
  ...[...APOSTROPHE_LOOK_ALIKES].map((sign) => [sign, "'"]),
  ...[..."\u2010\u2011\u2012\u2013\u2014\u2015\u2212"].map((dash) => [dash, " "]),
]);
const LOOSENED = new RegExp(`[-${Object.keys(LOOSE_EQUIVALENTS).join("")}]`, "g");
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
      .replace(LOOSENED, (character) => LOOSE_EQUIVALENTS[character] ?? " "),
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
