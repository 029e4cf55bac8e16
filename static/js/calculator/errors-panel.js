// The panel that shows the correct, wrong and missed terms of the two lists, side by side.

import { alphabetically, RULES } from "./rules.js";
import { element, number, partsOf, say } from "./wording.js";

const PAGE_SIZE = 100;

export class ErrorsPanel {
  #root;
  #parts;
  #columns;
  #expected;
  #judgements;

  constructor(root) {
    this.#root = root;
    this.#parts = partsOf(root);
    this.#columns = [...root.querySelectorAll("[data-column]")].map((column) => ({ column, ...partsOf(column) }));
    root.addEventListener("input", () => this.#fill());
  }

  /** Takes the reference's terms under one rule, and each list's judgement under it, if it has one. */
  show(expected, judgements) {
    this.#expected = expected;
    this.#judgements = judgements;
    this.#root.hidden = !judgements.some(Boolean);
    const { only } = this.#parts;
    only.disabled = !judgements.every(Boolean);
    if (only.disabled && only.checked) this.#root.querySelector("[type=radio]").checked = true;
    this.#fill();
  }

  #fill() {
    const outcome = this.#root.querySelector("[type=radio]:checked").value;
    const sought = RULES.loose(this.#parts.search.value);
    for (const [index, parts] of this.#columns.entries()) {
      const own = this.#judgements[index];
      parts.column.hidden = !own;
      if (!own) continue;
      const all = this.#entries(outcome, own, this.#judgements[1 - index]);
      const entries = sought
        ? all.filter(({ written }) => written.some((term) => RULES.loose(term).includes(sought)))
        : all;
      parts.name.textContent = own.name;
      parts.count.textContent = sought
        ? say("some-of", { count: entries.length, total: all.length })
        : number(all.length);
      parts.none.hidden = entries.length > 0;
      parts.terms.hidden = !entries.length;
      parts.terms.replaceChildren();
      this.#showMore(parts, entries);
    }
  }

  #entries(outcome, own, other) {
    if (outcome === "correct" || outcome === "wrong") return own[outcome];
    const isListed =
      outcome === "missed" ? (form) => !own.found.has(form) : (form) => own.found.has(form) && !other.found.has(form);
    const terms = [...this.#expected].filter(([form]) => isListed(form)).map(([, term]) => term);
    return terms.sort(alphabetically).map((term) => ({ forms: [], written: [term], score: null }));
  }

  /** Adds one page at a time, so that the slider stays smooth over thousands of candidates. */
  #showMore(parts, entries) {
    const { terms, more } = parts;
    const shown = terms.childElementCount;
    terms.append(...entries.slice(shown, shown + PAGE_SIZE).map((entry) => this.#item(entry)));
    more.hidden = terms.childElementCount >= entries.length;
    more.onclick = () => {
      const firstNew = terms.childElementCount;
      this.#showMore(parts, entries);
      terms.scrollTop = terms.children[firstNew].offsetTop;
      if (more.hidden) terms.focus();
    };
  }

  #item({ forms, written, score }) {
    const item = element("li", "");
    const isMarked = (index) => forms.length > 1 && this.#expected.has(forms[index]);
    const spelled = item.appendChild(element("span", ""));
    spelled.append(
      ...written.flatMap((term, index) => [index ? " · " : "", isMarked(index) ? element("strong", term) : term]),
    );
    if (score !== null) item.append(element("span", number(score), "score"));
    return item;
  }
}
