// Ticks many boxes at once: all of them, or a range with Shift.

function enhanceSelection(form) {
  const boxes = [...form.querySelectorAll("[name=selected]:enabled")];
  const all = form.querySelector("[data-all]");
  let anchor = 0;

  all.parentElement.hidden = false;
  form.addEventListener("click", ({ target, shiftKey }) => {
    const index = boxes.indexOf(target);
    const range = shiftKey && index >= 0 ? boxes.slice(Math.min(anchor, index), Math.max(anchor, index) + 1) : [];
    for (const box of target === all ? boxes : range) box.checked = target.checked;
    if (index >= 0) anchor = index;
    const count = boxes.filter((box) => box.checked).length;
    all.checked = count > 0 && count === boxes.length;
    form.querySelector("[data-count]").textContent = count ? `(${count})` : "";
  });
}

document.querySelectorAll("[data-selection]:has([data-all])").forEach(enhanceSelection);
