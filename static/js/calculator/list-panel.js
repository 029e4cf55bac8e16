// The panel for one of the two lists: its file, how the file was read, its threshold and its scores.

import { onFiles } from "./choosing.js";
import { judge } from "./counting.js";
import { readRun } from "./reading/files.js";
import { readNumber } from "./reading/numbers.js";
import { RULES } from "./rules.js";
import { number, partsOf, percentage, say, showNotes, typedNumber, withSign } from "./wording.js";

export const emptyList = () => ({ file: null, options: {}, reading: null, threshold: null });

export class ListPanel {
  #parts;
  #list;
  #onChange;

  constructor(root, onChange) {
    this.#parts = partsOf(root);
    this.#onChange = onChange;
    const { zone, remove, overrides, slider, typed } = this.#parts;
    onFiles(zone, ([file]) => this.#read({ ...emptyList(), file }));
    remove.addEventListener("click", () => {
      this.#read(emptyList());
      zone.querySelector("input").focus();
    });
    overrides.addEventListener("change", ({ target }) => {
      this.#read({ options: { ...this.#list.options, [target.dataset.option]: target.value }, threshold: null });
    });
    slider.addEventListener("input", () => {
      this.#list.threshold = this.#list.reading.scores[slider.value];
      this.#showThreshold();
      onChange();
    });
    typed.addEventListener("input", () => {
      this.#list.threshold = readNumber(typed.value);
      this.#showThreshold(typed.value);
      onChange();
    });
  }

  show(list) {
    this.#list = list;
    const { file, reading, options } = list;
    const { name, remove, zone, problems, warnings, read, facts, overrides, threshold, noScores } = this.#parts;
    name.textContent = file?.name ?? "";
    remove.hidden = read.hidden = !file;
    zone.classList.toggle("has-file", Boolean(file));
    showNotes(problems, reading?.notes.causes ?? []);
    showNotes(warnings, reading?.run ? reading.notes.warnings : []);
    showNotes(facts, reading?.notes.facts ?? []);
    for (const field of overrides.querySelectorAll("[data-option]")) field.value = options[field.dataset.option] ?? "";
    threshold.hidden = !reading?.scores?.length;
    noScores.textContent = reading?.run && threshold.hidden ? say(`no-scores-${reading.layout}`) : "";
    if (!threshold.hidden) this.#showThreshold();
  }

  /** Shows the scores, and returns the judgement under the selected rule, or undefined if there is none. */
  score(reference, selectedRule) {
    const { scores, waiting, byForm } = this.#parts;
    const { file, reading, threshold } = this.#list;
    scores.hidden = !(reference && reading?.run);
    waiting.hidden = Boolean(reference || !reading?.run);
    if (scores.hidden) return undefined;

    const judged = Object.fromEntries(
      Object.keys(RULES).map((rule) => [rule, judge(reading.run, reference, rule, threshold, reading.sign)]),
    );
    for (const row of scores.querySelectorAll("[data-rule]"))
      row.classList.toggle("marked", row.dataset.rule === selectedRule);
    for (const cell of scores.querySelectorAll("[data-metric]")) {
      const value = judged[cell.closest("[data-rule]")?.dataset.rule ?? selectedRule].metrics[cell.dataset.metric];
      cell.textContent = "rate" in cell.dataset ? percentage(value) : number(value);
    }
    const { metrics } = judged[selectedRule];
    const values = {
      forms: metrics.forms,
      precision: percentage(metrics.form_precision, withSign),
      f1: percentage(metrics.form_f1, withSign),
    };
    byForm.textContent = metrics.forms > metrics.candidates ? say("by-form", values) : "";
    return { name: file.name, ...judged[selectedRule] };
  }

  async #read(changes) {
    const list = Object.assign(this.#list, changes);
    const { file, options } = list;
    if (file) {
      this.show(list);
      const reading = await readRun(file, options);
      if (list.options !== options) return; // the user has made another choice meanwhile
      list.reading = reading;
    }
    this.show(this.#list); // this is another list if the language has changed meanwhile
    this.#onChange();
  }

  /** The slider has a step for each distinct score, since most scores are low and close together. */
  #showThreshold(text = this.#list.threshold === null ? "" : typedNumber(this.#list.threshold)) {
    const { slider, typed, badThreshold } = this.#parts;
    const {
      threshold,
      reading: { scores, sign },
    } = this.#list;
    const step = threshold === null ? 0 : scores.findIndex((score) => sign * score >= sign * threshold);
    slider.max = scores.length - 1;
    slider.value = step < 0 ? slider.max : step;
    slider.setAttribute("aria-valuetext", number(scores[slider.value]));
    if (typed.value !== text) typed.value = text;
    badThreshold.hidden = threshold !== null || !text.trim();
    typed.setAttribute("aria-invalid", !badThreshold.hidden);
  }
}
