// Reads a file as lines of text, as scoring/formats/text.py does.

import { chardet } from "../../../vendor/jschardet/jschardet.esm.min.js";
import { excerpt } from "./notes.js";

// Short lists are misread if the library may choose among more encodings than these.
const ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "windows-1252"];
const BROWSER_NAMES = {
  "UTF-16": "UTF-16",
  "utf-16-le": "UTF-16LE",
  "utf-16-be": "UTF-16BE",
  "Windows-1252": "Windows-1252",
};
const NOT_TEXT = {
  pdf: ["%PDF-"],
  rtf: ["{\\rtf"],
  packed: ["PK\x03\x04", "PK\x05\x06", "\xd0\xcf\x11\xe0", "\x1f\x8b", "7z\xbc\xaf", "Rar!\x1a", "\xfd7zXZ"],
};
// TermoStat's own heading, in Latin-1. It settles the encoding, so there is no guess to warn of.
const WESTERN_HEADING = "Spécificité";
const CONTROL = /[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]/;
const DAMAGE = /(?<![A-Z][A-ZÇ])Ã[\xa1-\xbf‰€]|â€[™œ“”˜]|Å“|\ufffd/;

/** Returns the file's lines, each with its number in an editor. */
export async function readLines(bytes, notes, askedEncoding) {
  const start = String.fromCharCode(...bytes.subarray(0, 1000));
  for (const [code, signatures] of Object.entries(NOT_TEXT)) {
    if (signatures.some((signature) => start.startsWith(signature))) notes.refuse(code);
  }
  const name = askedEncoding || detectEncoding(bytes);
  const text = await decode(bytes, name);
  const lines = text
    .replace(/\ufeff|\x1a$/g, "") // joined files keep their byte-order marks, and DOS ends a file with Ctrl-Z
    .split(/\r{0,2}\n|[\r\v\x85\u2028\u2029]/)
    .map((line, index) => ({ number: index + 1, text: line }));
  if (text.slice(0, 4096).includes("\0")) notes.refuse("not-text");
  for (const { number, text: line } of lines) {
    const [control] = line.match(CONTROL) ?? [];
    if (control) notes.problem("control-character", number, { text: excerpt(line), point: codePoint(control) });
  }
  notes.stopAtProblems();

  notes.fact("encoding", { name });
  const warnOfFirst = (code, pattern) => {
    const line = lines.find((each) => pattern.test(each.text));
    if (line) notes.warn(code, line.number, { text: excerpt(line.text) });
  };
  const isGuess = !askedEncoding && name === "Windows-1252" && !start.includes(WESTERN_HEADING);
  if (isGuess) warnOfFirst("guessed-encoding", /[^\0-\x7f]/);
  warnOfFirst("damaged-text", DAMAGE);
  return lines;
}

function detectEncoding(bytes) {
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1 });
  return BROWSER_NAMES[encoding] ?? "UTF-8";
}

/** A FileReader, unlike a TextDecoder, lets a byte-order mark outweigh the encoding. */
function decode(bytes, encoding) {
  const reader = new FileReader();
  reader.readAsText(new Blob([bytes]), encoding);
  return new Promise((resolve) => reader.addEventListener("load", () => resolve(reader.result)));
}

export const codePoint = (character) => character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
