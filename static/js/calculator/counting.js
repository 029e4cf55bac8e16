// Builds references and runs, and scores a run, as scoring/terms does.

import { alphabetically, RULES, spellings } from "./rules.js";

const byRule = (make) => Object.fromEntries(Object.keys(RULES).map((rule) => [rule, make(rule)]));
const rate = (part, whole) => (whole ? part / whole : null);
const compare = (one, other) => (one > other) - (one < other);

// Python sorts by code point. Scripts sort by UTF-16 unit, which puts an emoji before a ligature.
const inCodePointOrder = (text) =>
  text.replace(/[\ud800-\uffff]/g, (unit) =>
    String.fromCharCode(unit.charCodeAt(0) + (unit < "\ue000" ? 0x2000 : -0x800)),
  );

/** Builds a reference: for each rule, a map from its forms to their spellings. */
export const referenceOf = (terms) => byRule((rule) => spellings(terms, rule));

/** Votes are counted under each rule separately, one per annotator and term. */
export function majority(references, minVotes) {
  return byRule((rule) => {
    const entries = references.flatMap((reference) => [...reference[rule]]);
    const votes = new Map();
    for (const [form] of entries) votes.set(form, (votes.get(form) ?? 0) + 1);
    return new Map(entries.filter(([form]) => votes.get(form) >= minVotes));
  });
}

/**
 * Builds a run: for each rule, its candidates from the best score down. A repeated form counts for the first line
 * that holds it, and lines with the same score go by their sorted forms, so that the file's order changes nothing.
 * `sign` is -1 where the lowest score is the best.
 */
export function runOf(lines, sign) {
  const byScore = (one, other) => sign * (other.score - one.score);
  const keyOf = (forms) => [...new Set(forms.map((form) => inCodePointOrder(RULES.exact(form))))].sort().join("\t");
  const ordered = lines
    .map((line) => ({ ...line, key: keyOf(line.forms) }))
    .sort((one, other) => byScore(one, other) || compare(one.key, other.key));
  return byRule((rule) => {
    const seen = new Set();
    const candidates = ordered.flatMap(({ forms, score }) => {
      const own = [...spellings(forms, rule)].filter(([form]) => !seen.has(form));
      for (const [form] of own) seen.add(form);
      return own.length ? [{ forms: own.map(([form]) => form), written: own.map(([, term]) => term), score }] : [];
    });
    return candidates.sort((one, other) => byScore(one, other) || alphabetically(one.forms[0], other.forms[0]));
  });
}

/** Returns the correct and wrong candidates, the forms found, and the metrics. A null threshold keeps every line. */
export function judge(run, reference, rule, threshold, sign) {
  const expected = reference[rule];
  const kept = threshold === null ? run[rule] : run[rule].filter(({ score }) => sign * score >= sign * threshold);
  const isCorrect = (candidate) => candidate.forms.some((form) => expected.has(form));
  const correct = kept.filter(isCorrect);
  const found = new Set(correct.flatMap(({ forms }) => forms.filter((form) => expected.has(form))));
  const forms = kept.reduce((sum, candidate) => sum + candidate.forms.length, 0);
  const precision = rate(correct.length, kept.length);
  const formPrecision = rate(found.size, forms);
  const recall = rate(found.size, expected.size);
  const metrics = {
    candidates: kept.length,
    forms,
    correct: correct.length,
    found: found.size,
    reference: expected.size,
    precision,
    recall,
    f1: fMeasure(precision, recall),
    form_precision: formPrecision,
    form_f1: fMeasure(formPrecision, recall),
  };
  return { correct, wrong: kept.filter((candidate) => !isCorrect(candidate)), found, metrics };
}

function fMeasure(precision, recall) {
  if (recall === null) return null;
  return precision && recall ? (2 * precision * recall) / (precision + recall) : 0;
}
