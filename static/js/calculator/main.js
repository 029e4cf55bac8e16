// The private calculator. Files are read and scored here, and nothing is sent or stored.

import { referenceOf } from "./counting.js";
import { ErrorsPanel } from "./errors-panel.js";
import { emptyList, ListPanel } from "./list-panel.js";
import { ReferencePanel } from "./reference-panel.js";
import { keepChoicesOnSwitching, restoreChoices } from "./switching.js";

const root = document.getElementById("calculator");
const chosen = (name) => root.querySelector(`[name=${name}]:checked`)?.value;

const released = JSON.parse(document.getElementById("calculator-languages").textContent);
// Each language keeps its own choice of reference, and its own two lists.
const languages = (released.length ? released : [{ annotators: [] }]).map(({ annotators, minVotes }) => ({
  annotators: annotators.map(({ name, terms }) => ({ name, reference: referenceOf(terms) })),
  minVotes,
  view: "",
  lists: [emptyList(), emptyList()],
}));

const references = new ReferencePanel(root.querySelector("[data-reference]"), score);
const lists = [...root.querySelectorAll("[data-list]")].map((panel) => new ListPanel(panel, score));
const errors = new ErrorsPanel(root.querySelector("[data-errors]"));

function score() {
  const rule = chosen("rule");
  errors.show(
    references.reference?.[rule],
    lists.map((list) => list.score(references.reference, rule)),
  );
}

function showLanguage() {
  const language = languages[chosen("language") ?? 0];
  references.show(language);
  for (const [index, list] of lists.entries()) list.show(language.lists[index]);
  score();
}

root.addEventListener("change", ({ target }) => {
  if (target.name === "language") showLanguage();
  if (target.name === "rule") score();
});

// A browser fetches the tab's icon after the page has loaded, unless the page holds it.
document.querySelector("link[rel=icon]").href = root.dataset.icon;
// Load every font at once: fetching one when a character needs it would tell the server something about the files.
await Promise.allSettled([...document.fonts].map((font) => font.load()));
showLanguage();
await restoreChoices(languages, references);
showLanguage();
keepChoicesOnSwitching(languages);
root.disabled = false;
