// Lets a file be dropped anywhere on the upload page, and keeps a file and pasted text from being sent together.

function enhanceUpload(form) {
  const { file, text } = form.elements;
  const zone = form.querySelector(".drop-zone");
  const clear = form.querySelector("[data-clear]");

  function update() {
    const [chosen] = file.files;
    text.disabled = Boolean(chosen);
    clear.hidden = !chosen;
    file.setCustomValidity(chosen?.size > Number(file.dataset.largest) ? file.dataset.tooLarge : "");
    file.reportValidity();
  }

  file.addEventListener("change", update);
  clear.addEventListener("click", () => {
    file.value = "";
    update();
    text.focus();
  });
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("is-target");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("is-target"));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    zone.classList.remove("is-target");
    const taken = new DataTransfer();
    for (const dropped of [...event.dataTransfer.files].slice(0, file.multiple ? undefined : 1)) taken.items.add(dropped);
    file.files = taken.files;
    update();
  });
  window.addEventListener("pageshow", update);
}

document.querySelectorAll("form#upload").forEach(enhanceUpload);
