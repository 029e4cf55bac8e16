// From bytes to lines of text, as in scoring/reading.py.

import { excerpt } from "./notes.js";

// UTF-32's little-endian mark starts with UTF-16's, so it comes first.
const BYTE_ORDER_MARKS = {
  "\xff\xfe\0\0": "utf-32le",
  "\0\0\xfe\xff": "utf-32be",
  "\xef\xbb\xbf": "utf-8",
  "\xff\xfe": "utf-16le",
  "\xfe\xff": "utf-16be",
};
const NOT_TEXT = {
  pdf: ["%PDF-"],
  rtf: ["{\\rtf"],
  packed: ["PK\x03\x04", "PK\x05\x06", "\xd0\xcf\x11\xe0", "\x1f\x8b", "7z\xbc\xaf", "Rar!\x1a", "\xfd7zXZ"],
};
const WESTERN = "windows-1252";
// TermoStat's own heading, in Latin-1. It settles the encoding, so there is no guess to warn of.
const WESTERN_HEADING = "Spécificité";
const UTF8_LETTER = /[\xc3\xc5][\x80-\xbf]|\xe2\x80[\x90-\xa6]/;
// Where Mac Roman and DOS keep their accented letters, and Windows-1252 only rare signs.
const OTHER_CODE_PAGE = /[\x81-\x83\x87-\x8b\x8d-\x90\x98\x9b\x9d\x9f]/g;
const CONTROL = /[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]/;
const DAMAGE = /(?<![A-Z]{2})Ã[\xa1-\xbf‰€]|â€[™œ“”˜]|Å“|\ufffd/;

/** The file's lines, each with its number in an editor. */
export function readLines(bytes, notes, askedEncoding) {
  const raw = asCharacters(bytes);
  for (const [code, signatures] of Object.entries(NOT_TEXT)) {
    if (signatures.some((signature) => raw.startsWith(signature))) notes.refuse(code);
  }
  const declared = Object.entries(BYTE_ORDER_MARKS).find(([mark]) => raw.startsWith(mark))?.[1] ?? askedEncoding;
  const isWesternExpected = raw.slice(0, 1000).includes(WESTERN_HEADING);
  const encoding = declared || detect(bytes, raw, isWesternExpected, notes);
  const name = encoding.toUpperCase().replace("WINDOWS", "Windows");

  const text = decode(bytes, encoding);
  if (text === null && encoding !== "utf-8") notes.refuse("cut-short", null, { name });
  const lines = (text ?? new TextDecoder().decode(bytes))
    .replace(/\ufeff|\x1a$/g, "") // joined files keep their byte-order marks, and DOS ends a file with Ctrl-Z
    .split(/\r{0,2}\n|[\r\v\x85\u2028\u2029]/)
    .map((line, index) => ({ number: index + 1, text: line }));
  checkCharacters(lines, text !== null, name, notes);

  notes.fact("encoding", { name });
  const warnOfFirst = (code, pattern) => {
    const line = lines.find((each) => pattern.test(each.text));
    if (line) notes.warn(code, line.number, { text: excerpt(line.text) });
  };
  if (!declared && encoding === WESTERN && !isWesternExpected) warnOfFirst("guessed-encoding", /[^\0-\x7f]/);
  warnOfFirst("damaged-text", DAMAGE);
  return lines;
}

/** One character for each byte, so that patterns can be looked for. */
function asCharacters(bytes) {
  return new TextDecoder("utf-16le").decode(Uint16Array.from(bytes));
}

function detect(bytes, raw, isWesternExpected, notes) {
  const start = bytes.subarray(0, 4096);
  const [even, odd] = [0, 1].map((parity) => start.filter((byte, index) => !byte && index % 2 === parity).length);
  if (Math.max(even, odd) > start.length / 4 && start.length / 4 > Math.min(even, odd) * 4) {
    return even > odd ? "utf-16be" : "utf-16le";
  }
  if (even + odd) notes.refuse("not-text");
  if (decode(bytes, "utf-8") !== null) return "utf-8";
  if (isWesternExpected) return WESTERN;
  // With some UTF-8 letters the file is a mixture, and reading it as UTF-8 names the lines to mend.
  if (UTF8_LETTER.test(raw)) return "utf-8";
  const count = (pattern) => raw.match(pattern)?.length ?? 0;
  if (count(OTHER_CODE_PAGE) * 4 > count(/[\xc0-\xff]/g) || /[\xc0-\xff]{5}/.test(raw)) {
    notes.refuse("unknown-encoding", raw.slice(0, raw.search(/[^\0-\x7f]/)).split(/\r\n?|\n/).length);
  }
  return WESTERN;
}

/** Null if the bytes are not valid in that encoding. */
function decode(bytes, encoding) {
  try {
    if (!encoding.startsWith("utf-32")) return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const character = (_, index) => String.fromCodePoint(view.getUint32(4 * index, encoding.endsWith("le")));
    return Array.from({ length: Math.ceil(bytes.length / 4) }, character).join("");
  } catch {
    return null;
  }
}

function checkCharacters(lines, isValid, name, notes) {
  for (const { number, text } of lines) {
    const [control] = text.match(CONTROL) ?? [];
    if (!isValid && text.includes("\ufffd")) notes.problem("bad-encoding", number, { text: excerpt(text), name });
    else if (control) notes.problem("control-character", number, { text: excerpt(text), point: codePoint(control) });
  }
  notes.stopAtProblems();
}

export const codePoint = (character) => character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
