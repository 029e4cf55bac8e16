// The writing desk: lines save themselves, Enter moves on, and labels are completed after each +.

const SAVE_DELAY_MS = 700;
const RETRY_DELAY_MS = 5000;
const desk = document.getElementById("desk");
const completions = document.getElementById("labels");
const knownLabels = new Set([...completions.options].map((option) => option.value));
const lines = new Map();

class Line {
  constructor(form) {
    this.form = form;
    this.fields = form.elements;
    this.saveButton = form.querySelector("[data-save]");
    this.saving = Promise.resolve();
    // A line that the server sent back with a refusal holds text that is stored nowhere.
    this.isRefused = Boolean(form.querySelector("[role=alert]"));
    this.saved = this.isRefused ? null : this.content;
    if (this.saveButton) this.saveButton.hidden = !this.isRefused;
    lines.set(form, this);
  }

  get content() {
    return JSON.stringify([this.fields.text.value, this.fields.labels.value, this.fields.reply?.value]);
  }

  get isUnsaved() {
    return this.content !== this.saved;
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

  async post() {
    const { form, content } = this;
    const feedback = form.querySelector("[data-feedback]");
    const request = { method: "POST", body: new FormData(form), headers: { "HX-Request": "true" } };
    const response = await fetch(form.getAttribute("action"), request).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (!answer) {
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
    if (answer.refusal) return;
    form.querySelector("[data-tag]").textContent = answer.tag;
    form.querySelector("[data-discard]").hidden = !answer.hasDraft;
    this.addBlankLine();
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

function rememberLabels(field) {
  for (const label of field.value.split("+")) if (label.trim()) knownLabels.add(label.trim());
}

const lineOf = (element) => lines.get(element.closest("form"));
const unsaved = () => [...lines.values()].filter((line) => line.isUnsaved);
const saveAll = () => Promise.all(unsaved().map((line) => line.save()));

desk.querySelectorAll(".draft-line").forEach((form) => new Line(form));
desk.querySelector("[data-scripted]")?.removeAttribute("hidden");

desk.addEventListener("input", ({ target }) => {
  lineOf(target).saveSoon(SAVE_DELAY_MS);
  if (target.name === "labels") offerLabels(target);
});
desk.addEventListener("focusin", ({ target }) => target.name === "labels" && offerLabels(target));
desk.addEventListener("focusout", ({ target }) => target.name === "labels" && rememberLabels(target));

desk.addEventListener("keydown", (event) => {
  const line = lineOf(event.target);
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input, textarea")) return;
  event.preventDefault();
  if (event.target.name === "text") return focusAtEnd(line.fields.labels);
  if (line.isUnsaved) line.addBlankLine();
  line.save();
  focusAtEnd(line.form.nextElementSibling?.elements.text);
});

desk.addEventListener("click", async (event) => {
  const { target } = event;
  if (target.matches("[data-save]")) {
    event.preventDefault();
    lineOf(target).save({ overwrite: true });
  } else if (target.matches("[data-label]")) {
    event.preventDefault();
    const line = lines.get(desk.querySelector(".is-new"));
    const wasUntouched = !line.isUnsaved;
    line.fields.labels.value = target.dataset.label;
    if (wasUntouched) line.saved = line.content;
    focusAtEnd(line.fields.text);
  }
});

// A link or button that leaves the page waits for the lines to be saved.
document.addEventListener("click", async (event) => {
  const control = event.target.closest("a[href], button");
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
window.addEventListener("load", () => document.activeElement === document.body && focusAtEnd(asked?.elements?.text));
