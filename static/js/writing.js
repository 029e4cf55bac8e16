// Warns before a long form's unsaved text is lost, and lets buttons insert an utterance's id.

function guard(form) {
  let isUnsaved = Boolean(form.querySelector(".alert-danger"));

  form.addEventListener("input", () => (isUnsaved = true));
  form.addEventListener("submit", () => (isUnsaved = false));
  window.addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

  for (const button of form.querySelectorAll("[data-cite]")) {
    button.addEventListener("click", () => {
      const field = document.getElementById(button.dataset.cite);
      const space = /\S$/.test(field.value.slice(0, field.selectionEnd)) ? " " : "";
      field.setRangeText(`${space}${button.textContent} `, field.selectionEnd, field.selectionEnd, "end");
      field.focus();
      isUnsaved = true;
    });
  }
}

document.querySelectorAll("form[data-guarded]").forEach(guard);
