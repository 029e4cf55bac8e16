// What a reader has to say about a file. A note's code names its message in campaign/web/terms/calculator.py.

const EXCERPT_LENGTH = 60;

export function excerpt(text) {
  const shown = [
    ...text
      .trim()
      .slice(0, 2 * EXCERPT_LENGTH + 2)
      .replace(/[\p{C}\s]/gu, " "),
  ];
  return shown.slice(0, EXCERPT_LENGTH).join("") + (shown.length > EXCERPT_LENGTH ? "…" : "");
}

export class Refusal extends Error {}

export class Notes {
  facts = [];
  warnings = [];
  problems = [];

  fact(code, values) {
    this.facts.push({ code, values });
  }

  warn(code, line, values) {
    this.warnings.push({ code, line, values });
  }

  problem(code, line, values) {
    this.problems.push({ code, line, values });
  }

  /** For a problem past which nothing can be read. */
  refuse(code, line, values) {
    this.problem(code, line, values);
    this.stopAtProblems();
  }

  stopAtProblems() {
    if (this.problems.length) throw new Refusal();
  }
}
