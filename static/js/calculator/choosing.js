/** Calls `callback` with the files that are chosen in a zone's field, or dropped on the zone. */
export function onFiles(zone, callback) {
  const field = zone.querySelector("input");
  field.addEventListener("change", () => {
    const files = [...field.files];
    field.value = ""; // so that a file can be chosen again once it is mended
    if (files.length) callback(files);
  });
  zone.addEventListener("dragover", () => zone.classList.add("is-target"));
  zone.addEventListener("dragleave", () => zone.classList.remove("is-target"));
  zone.addEventListener("drop", ({ dataTransfer }) => {
    zone.classList.remove("is-target");
    if (dataTransfer.files.length) callback([...dataTransfer.files]);
  });
}

// A file dropped beside a zone would replace the page, and lose the others.
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
