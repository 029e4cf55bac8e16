// The writing desk: lines save themselves, Enter moves on, and labels are completed after each +.

const SAVE_DELAY_MS = 700;
const RETRY_DELAY_MS = 5000;
const desk = document.getElementById("desk");
const completions = document.getElementById("labels");
const knownLabels = new Set([...completions.options].map((option) => option.value));
const lines = new Map();
let focusedLine = null;
let lastWrittenLine = null;

class Line {
  constructor(form) {
    this.form = form;
    this.fields = form.elements;
    this.saveButton = form.querySelector("[data-save]");
    this.saving = Promise.resolve();
    this.fields.idempotency_key.value = crypto.getRandomValues(new Uint32Array(3)).join("-");
    // A line that the server sent back with a refusal holds text that is stored nowhere.
    this.isRefused = Boolean(form.querySelector("[role=alert]"));
    this.saved = this.isRefused ? null : this.content;
    if (this.saveButton) this.saveButton.hidden = !this.isRefused;
    lines.set(form, this);
  }

  get content() {
    const { text, labels, reply, meaning_changes: meaningChanges } = this.fields;
    return JSON.stringify([text.value, labels.value, reply?.value, meaningChanges?.checked]);
  }

  get isUnsaved() {
    return this.content !== this.saved;
  }

  get isBlank() {
    return this.form.classList.contains("is-new") && !this.isUnsaved;
  }

  get labels() {
    return this.fields.labels.value.split("+").map((label) => label.trim()).filter(Boolean);
  }

  // A label alone does not make a draft of a line that nobody has rewritten yet.
  addLabel(label) {
    const { isBlank } = this;
    this.fields.labels.value = [...new Set([...this.labels, label])].join(" + ");
    if (isBlank) this.saved = this.content;
    else this.save();
  }

  // A suggestion is saved only once its author accepts or edits it.
  offer({ text, label }) {
    this.fields.text.value = this.fields.suggested.value = text;
    this.fields.labels.value = label;
    this.saved = this.content;
  }

  get isOffer() {
    return this.isBlank && this.fields.suggested.value === this.fields.text.value;
  }

  saveSoon(pause) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), pause);
  }

  // Requests go one at a time, since each sends back the id and edit count that the previous one returned.
  save({ overwrite = false } = {}) {
    clearTimeout(this.timer);
    this.saving = this.saving.then(() => this.isUnsaved && (overwrite || !this.hasConflict) && this.post());
    return this.saving;
  }

  // A request with no answer may have been stored, so it is sent again as it was before any newer text.
  async post() {
    const { form, unanswered } = this;
    const { body, content } = unanswered ?? { body: new FormData(form), content: this.content };
    const feedback = form.querySelector("[data-feedback]");
    const request = { method: "POST", body, headers: { "HX-Request": "true" } };
    const response = await fetch(form.getAttribute("action"), request).catch(() => null);
    const answer = await response?.json().catch(() => null);
    const mayBeStored = !answer && (!response || response.status === 200 || response.status > 500);
    this.unanswered = mayBeStored ? { body, content } : null;
    if (!answer) {
      this.saved = null;
      const isLoggedOut = [204, 403, 404].includes(response?.status);
      feedback.textContent = desk.dataset[isLoggedOut ? "expired" : "offline"];
      feedback.classList.add("text-danger");
      if (!isLoggedOut) this.saveSoon(RETRY_DELAY_MS);
      return;
    }
    feedback.classList.remove("text-danger");
    feedback.innerHTML = answer.feedback;
    this.fields.utterance.value = answer.utterance;
    this.fields.edits.value = answer.edits;
    this.hasConflict = answer.refusal === "overtaken";
    this.saveButton.hidden = !this.hasConflict;
    this.saved = answer.refusal ? null : content;
    if (!answer.refusal) {
      form.querySelector("[data-tag]").textContent = answer.tag;
      form.querySelector("[data-discard]").hidden = !answer.hasDraft;
      this.addBlankLine();
    }
    if (unanswered && content !== this.content && !this.hasConflict) await this.post();
  }

  // Once the new line is in use, add another blank one after it.
  addBlankLine() {
    if (!this.form.classList.contains("is-new")) return;
    this.form.classList.remove("is-new");
    this.form.removeAttribute("id");
    const blank = document.getElementById("blank-line")?.content.firstElementChild.cloneNode(true);
    if (blank) this.form.after(new Line(blank).form);
  }
}

function focusAtEnd(field) {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

function offerLabels(field) {
  const typed = field.value.slice(0, field.value.lastIndexOf("+") + 1);
  completions.replaceChildren(...[...knownLabels].map((label) => new Option("", typed ? `${typed} ${label}` : label)));
}

// A chip labels the line that has the cursor, unless Enter has only just left the last one without a label.
function lineToLabel() {
  const line = focusedLine ?? lines.get(desk.querySelector(".is-new"));
  return line.isBlank && lastWrittenLine?.labels.length === 0 ? lastWrittenLine : line;
}

const lineOf = (element) => lines.get(element.closest("form"));
const unsaved = () => [...lines.values()].filter((line) => line.isUnsaved);
const saveAll = () => Promise.all(unsaved().map((line) => line.save()));

desk.querySelectorAll(".draft-line").forEach((form) => new Line(form));
desk.querySelector("[data-scripted]")?.removeAttribute("hidden");

const suggestForm = document.getElementById("suggest");
let nextSeed = 0;

async function suggest() {
  const status = suggestForm.querySelector("[role=status]");
  const query = new URLSearchParams([...new FormData(suggestForm), ["seed", nextSeed]]);
  const response = await fetch(`${suggestForm.action}?${query}`, { headers: { "HX-Request": "true" } }).catch(() => null);
  const answer = (await response?.json().catch(() => null)) ?? { refusal: desk.dataset.offline };
  status.textContent = answer.refusal ?? status.dataset.accept;
  if (answer.refusal) return;
  nextSeed = answer.seed + 1;
  const last = lines.get(desk.querySelector(".is-new"));
  if (last.isUnsaved) last.addBlankLine();
  const line = lines.get(desk.querySelector(".is-new"));
  line.offer(answer);
  focusAtEnd(line.fields.text);
}

suggestForm?.addEventListener("submit", (event) => {
  event.preventDefault();
  suggest();
});
document.addEventListener("keydown", (event) => event.key === "F2" && suggestForm && suggest());

desk.addEventListener("input", ({ target }) => {
  if (!lineOf(target)) return;
  lastWrittenLine = lineOf(target);
  lastWrittenLine.saveSoon(SAVE_DELAY_MS);
  if (target.name === "labels") offerLabels(target);
});
desk.addEventListener("focusin", ({ target }) => {
  if (target.matches("input, textarea") && !lineOf(target).fields.labels.readOnly) focusedLine = lineOf(target);
  if (target.name === "labels") offerLabels(target);
});
desk.addEventListener("focusout", ({ target }) => {
  if (target.name === "labels") for (const label of lineOf(target).labels) knownLabels.add(label);
});

desk.addEventListener("keydown", (event) => {
  const line = lineOf(event.target);
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input, textarea")) return;
  event.preventDefault();
  if (line.isOffer) line.saved = null;
  else if (event.target.name === "text") return focusAtEnd(line.fields.labels);
  if (line.isUnsaved) line.addBlankLine();
  line.save();
  focusAtEnd(line.form.nextElementSibling?.elements.text);
});

desk.addEventListener("click", async (event) => {
  const { target } = event;
  if (event.defaultPrevented) return;
  if (target.matches("[data-save]")) {
    event.preventDefault();
    lineOf(target).save({ overwrite: true });
  } else if (target.matches("[data-label]")) {
    event.preventDefault();
    const line = lineToLabel();
    line.addLabel(target.dataset.label);
    focusAtEnd(line.fields.text);
  }
});

// A link or button that leaves the page waits for the lines to be saved.
document.addEventListener("click", async (event) => {
  const control = event.target.closest("a[href], button:not(#suggest *)");
  if (!control || event.defaultPrevented || event.ctrlKey || event.metaKey || !event.isTrusted || !unsaved().length) return;
  event.preventDefault();
  const own = lineOf(control);
  const hadConflict = own?.hasConflict;
  await saveAll();
  if (own?.hasConflict && !hadConflict) return; // let the author read the conflict first
  if (own && control.matches("button")) own.saved = own.content; // the line's own button decides what becomes of it
  control.click();
});
window.addEventListener("beforeunload", (event) => {
  if (!unsaved().length) return;
  saveAll();
  event.preventDefault();
});

const asked = document.getElementById(location.hash.slice(1)) ?? desk.querySelector(".is-new");
window.addEventListener("load", () => {
  if (document.activeElement === document.body && !document.querySelector("[autofocus]")) focusAtEnd(asked?.elements?.text);
});
