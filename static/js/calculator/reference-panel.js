// The panel for choosing a reference, among a campaign's lists or among the user's own files.

import { onFiles } from "./choosing.js";
import { majority } from "./counting.js";
import { readReference } from "./reading/files.js";
import { annotatorKey, byName, voting } from "./voters.js";
import { partsOf, say, showNotes } from "./wording.js";

export class ReferencePanel {
  #parts;
  #language;
  #onChange;
  /** This is undefined until there is a list. */
  reference;

  constructor(root, onChange) {
    this.#parts = partsOf(root);
    this.#onChange = onChange;
    const { view, zone, votes } = this.#parts;
    view.addEventListener("change", () => this.#change({ view: view.value }));
    votes?.addEventListener("change", () => this.#change({ minVotes: Number(votes.value) }));
    if (zone) onFiles(zone, (files) => this.add(files));
  }

  show(language) {
    this.#language = language;
    const { choice, view, votes, size, files } = this.#parts;
    const usable = language.annotators.filter(({ reference }) => reference);
    // A campaign's lists have been through this check already.
    const { voters, remarks } = files ? voting(usable) : { voters: usable };
    const minVotes = language.minVotes ?? Math.floor(voters.length / 2) + 1;
    const chosen = usable.find(({ name }) => name === language.view) ?? (usable.length === 1 ? usable[0] : undefined);
    this.reference =
      chosen?.reference ??
      (usable.length
        ? majority(
            voters.map(({ reference }) => reference),
            minVotes,
          )
        : undefined);

    choice.hidden = !usable.length;
    view.replaceChildren(
      ...(usable.length > 1 ? [new Option(say("majority"), "")] : []),
      ...usable.map(({ name }) => new Option(name, name)),
    );
    view.value = chosen?.name ?? "";
    size.textContent = this.reference
      ? say(chosen ? "size" : "majority-size", { votes: minVotes, size: this.reference.lowercase.size })
      : "";
    if (!files) return;
    votes.replaceChildren(...voters.map((_, index) => new Option(index + 1)));
    votes.value = minVotes;
    votes.parentElement.hidden = Boolean(chosen);
    files.replaceChildren(...language.annotators.map((annotator) => this.#row(annotator, remarks.get(annotator) ?? [])));
  }

  #change(changes) {
    this.show(Object.assign(this.#language, changes));
    this.#onChange();
  }

  /** Adds annotators' files. A file with the initials of an earlier one replaces it, with a warning. */
  async add(files, choices = { minVotes: null }) {
    const read = await Promise.all(
      files.map(async (file) => ({ file, name: file.name.replace(/(?<=.)\.[^.]*$/, ""), ...(await readReference(file)) })),
    );
    const byKey = new Map(this.#language.annotators.map((annotator) => [annotatorKey(annotator.name), annotator]));
    for (const annotator of read.sort(byName)) {
      const earlier = byKey.get(annotatorKey(annotator.name));
      if (earlier?.reference) annotator.notes.warn("replaced-list", null, { name: earlier.name });
      byKey.set(annotatorKey(annotator.name), annotator);
    }
    this.#change({ annotators: [...byKey.values()], ...choices });
  }

  #row(annotator, remarks) {
    const row = document.getElementById("calculator-annotator").content.cloneNode(true);
    const { name, facts, warnings, problems, remove } = partsOf(row);
    name.textContent = annotator.name;
    facts.textContent = annotator.reference
      ? annotator.notes.facts.map(({ code, values }) => say(code, values)).join(" ")
      : "";
    showNotes(warnings, annotator.reference ? [...annotator.notes.warnings, ...remarks] : []);
    showNotes(problems, annotator.notes.causes);
    remove.setAttribute("aria-label", say("remove", { name: annotator.name }));
    remove.addEventListener("click", () => {
      this.#change({ annotators: this.#language.annotators.filter((each) => each !== annotator), minVotes: null });
      this.#parts.zone.querySelector("input").focus();
    });
    return row;
  }
}
