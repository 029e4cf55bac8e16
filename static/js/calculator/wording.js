// Messages and numbers in the page's language, and the small parts that show them.

const MESSAGES = JSON.parse(document.getElementById("calculator-messages").textContent);
const MAX_NOTES = 200;

const LANGUAGE = document.documentElement.lang;
export const number = new Intl.NumberFormat(LANGUAGE, { maximumFractionDigits: 6 }).format;
export const typedNumber = new Intl.NumberFormat(LANGUAGE, { maximumSignificantDigits: 21, useGrouping: false }).format;
const ONE_DECIMAL = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
const bare = new Intl.NumberFormat(LANGUAGE, ONE_DECIMAL).format;
export const withSign = new Intl.NumberFormat(LANGUAGE, { ...ONE_DECIMAL, style: "unit", unit: "percent" }).format;

export function percentage(rate, format = bare) {
  // The nudge catches a half that a float holds as …4999, so that it is rounded up as on the site.
  return rate === null ? "–" : format(rate * 100 + 1e-10);
}

export function say(code, values = {}) {
  return MESSAGES[code].replace(/%\((\w+)\)s/g, (_, name) =>
    typeof values[name] === "number" ? number(values[name]) : values[name],
  );
}

export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** Returns the elements under `root` that have a `data-part`, keyed by its value. */
export function partsOf(root) {
  return Object.fromEntries([...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
}

/** Fills the list of notes in a box, and hides the box if there are none. */
export function showNotes(box, notes) {
  const items = notes
    .toSorted((one, other) => (one.line ?? 0) - (other.line ?? 0))
    .slice(0, MAX_NOTES)
    .map(({ code, line, values }) => {
      const item = element("li", say(code, values));
      if (line) item.prepend(element("span", say("line", { number: line }), "place"), " ");
      return item;
    });
  if (notes.length > MAX_NOTES) items.push(element("li", say("more-notes", { count: notes.length - MAX_NOTES })));
  const list = box.querySelector(".notes");
  list.replaceChildren(...items);
  if (items.length > 8)
    list.tabIndex = 0; // it then scrolls
  else list.removeAttribute("tabindex");
  box.hidden = !items.length;
}
