// Shows the explanation of one marked passage at a time. Without this script they all follow the text.

const viewer = document.querySelector(".viewer");
const hint = viewer.querySelector("[data-hint]");
const passages = viewer.querySelectorAll("[data-passage]");
const markOf = (passage) => viewer.querySelector(`a[href="#${passage.id}"]`);

function show(chosen) {
  hint.hidden = Boolean(chosen);
  viewer.classList.toggle("has-choice", Boolean(chosen));
  for (const passage of passages) {
    passage.hidden = passage !== chosen;
    markOf(passage).ariaCurrent = passage === chosen ? "true" : null;
  }
}

viewer.querySelector(".marked-text").addEventListener("click", (event) => {
  const mark = event.target.closest("a");
  if (!mark) return;
  event.preventDefault();
  show(mark.ariaCurrent ? null : document.querySelector(mark.hash));
  history.replaceState(null, "", mark.hash);
});
document.addEventListener("keydown", (event) => event.key === "Escape" && show(null));

const asked = document.getElementById(location.hash.slice(1))?.closest("[data-passage]");
viewer.classList.add("is-live");
show(asked);
if (asked) addEventListener("load", () => setTimeout(() => markOf(asked).scrollIntoView({ block: "center" })));
