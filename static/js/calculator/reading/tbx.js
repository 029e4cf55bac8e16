// Reads TBX, as scoring/terms/reading/tbx.py does. An entry is a candidate, with all its terms.

import { isTooLong, LONGEST_TERM } from "./lists.js";
import { excerpt } from "./notes.js";

const nameOf = (element) => element.localName.toLowerCase();
const within = (element, ...names) =>
  [...element.getElementsByTagName("*")].filter((each) => names.includes(nameOf(each)));

export function readTbx(lines, notes) {
  const root = parse(lines, notes);
  if (!["martif", "tbx"].includes(nameOf(root))) notes.refuse("not-tbx", null, { tag: excerpt(root.tagName) });
  const terms = within(root, "termentry", "conceptentry").map((entry) => within(entry, "term"));
  if (terms.flat().length !== within(root, "term").length) notes.refuse("bad-tbx", null, { tag: "term" });
  const entries = terms
    .map((own) => own.map((term) => term.textContent.trim()).filter(Boolean))
    .filter((forms) => forms.length);
  if (entries.flat().some(isTooLong)) notes.refuse("long-term", null, { limit: LONGEST_TERM });
  if (!entries.length) notes.refuse("empty-tbx");

  if (entries.length < terms.length) notes.warn("empty-entries", null, { count: terms.length - entries.length });
  const languages = new Set(
    within(root, "langset", "langsec")
      .map((each) => each.getAttribute("xml:lang")?.toLowerCase())
      .filter(Boolean),
  );
  if (languages.size > 1)
    notes.warn("several-languages", null, { languages: excerpt([...languages].sort().join(", ")) });
  notes.fact("tbx", { count: entries.length });
  return entries.map((forms) => ({ forms, score: null }));
}

function parse(lines, notes) {
  for (const { number, text } of lines) {
    const [, name] = text.match(/<!ENTITY\s*(?:%\s*)?(\S*)/) ?? [];
    if (name !== undefined) notes.refuse("xml-entity", number, { name: excerpt(name) });
  }
  // The parser is not told of the DTD, so it can neither load it nor pass over an entity that it might declare.
  const markup = lines
    .map(({ text }) => text)
    .join("\n")
    .replace(/<\?xml\s[^<>]{0,200}\?>/g, (found) => found.replace(/./g, " "))
    .replace(/<!DOCTYPE[^>[]*(?:\[[^\]]*\]\s*)?>/, (found) => found.replace(/./g, " "));
  const parsed = new DOMParser().parseFromString(markup, "application/xml");
  const error = parsed.querySelector("parsererror");
  // Each browser words the cause in its own way, and gives the line first.
  if (error) notes.refuse("bad-xml", Number(error.textContent.match(/\bline(?: number)? (\d+)/i)?.[1]));
  return parsed.documentElement;
}
