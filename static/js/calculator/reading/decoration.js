// Strips the markup that a language model adds to a list, and warns of lines that probably hold more than a term.
// The patterns are those of scoring/terms/reading/decoration.py and warnings.py.

import { codePoint } from "./decoding.js";
import { excerpt } from "./notes.js";

export const MARKER = String.raw`(?:[-*•–—·◦▪‣●○■\uf0b7\uf0a7]|\p{Nd}+[.)]|\(\p{Nd}+\)|\[[ x]\])`;
export const HEADING = /^(?:candidate? )?(?:term(?:e|o|ine|ini)?s?|términos?|candidate?s?|candidatos?)$/iu;

const MARKERS = new RegExp(String.raw`^(?:${MARKER}\s+)+`, "u");
const EMPHASIS = /(?<![\p{L}\p{N}_])(\*\*\*|\*\*|__|`)([^*_`]+)\1(?![\p{L}\p{N}_])|^([*_])([^*_]+)\3$/gu;
const LAYOUT_LINE = /^(?:(?:```|~~~)[\p{L}\p{N}_-]*|#{1,6}\s.*|[-*_=]{3,}|[-*•])$/u;

const SAMPLE_SIZE = 200;
const MIN_LINES_FOR_PATTERN = 3;
const ODD_START = /^(?:[^\p{L}\p{N}_\s]|\p{Nd}+\s*[-–.:)]|[a-zA-Z][.)]\s)/u;
const ODD_END = /(?:[.,;)]|\s[\p{Nd}.,%]+)$|\s[-–—=]\s|:\s/u;
const ODD_LINE = /^[^\p{L}\p{N}_\s]\s|^"[^"]*$|[:!?,;]$|\S:\s|___|^(?:\S+\s+){5,}\S*\.$/u;
const INVISIBLE = /[\u00ad\u200b\u2060]/;

export function withoutDecoration(lines, notes) {
  const terms = [];
  for (const { number, text } of lines) {
    const term = undecorated(text, !terms.length);
    if (term) terms.push({ number, text: term });
    if (term !== text)
      notes.warn(term ? "cleaned" : "not-a-term", number, { text: excerpt(text), term: excerpt(term) });
  }
  return terms;
}

function undecorated(line, isFirst) {
  if (LAYOUT_LINE.test(line)) return "";
  const term = line.replace(MARKERS, "").replace(EMPHASIS, "$2$4").trim().replace(MARKERS, "");
  return isFirst && term.endsWith(":") ? "" : term;
}

/** Warns of odd lines. An oddity that most lines share gets a single warning. */
export function warnOfOddLines(lines, notes) {
  const step = Math.floor(lines.length / SAMPLE_SIZE) + 1;
  const sample = lines.filter((_, index) => index % step === 0);
  for (const [code, pattern] of Object.entries({ "shared-start": ODD_START, "shared-end": ODD_END })) {
    const matching = sample.filter(({ text }) => pattern.test(text));
    if (matching.length >= Math.max(MIN_LINES_FOR_PATTERN, 0.75 * sample.length)) {
      notes.warn(code, matching[0].number, { text: excerpt(matching[0].text) });
      return;
    }
  }
  for (const [index, { number, text }] of lines.entries()) {
    const [hidden] = text.match(INVISIBLE) ?? [];
    if (ODD_LINE.test(text) || (!index && HEADING.test(text)))
      notes.warn("doubtful-term", number, { text: excerpt(text) });
    else if (hidden) notes.warn("invisible", number, { text: excerpt(text), point: codePoint(hidden) });
  }
}
