// Keyboard shortcuts for the review and verdict forms. A key presses the visible control whose data-key it is.

const TYPING = "textarea, select, input:not([type=radio], [type=checkbox])";
const MUTE_MS = 600;
const card = () => document.getElementById("card");
const openRejection = () => card().querySelector(".choices details[open]");
let isWaiting = false;
let muteTimer = null;

function controlFor(event) {
  // The top row's digits need Shift on an AZERTY keyboard, so they go by their place.
  const key = /^Digit\d$/.test(event.code) ? event.code.slice(-1) : event.key.toLowerCase();
  const controls = [...(openRejection()?.querySelector("form") ?? card()).querySelectorAll("[data-key]")];
  return controls.find((control) => control.dataset.key === key && !control.closest("details:not([open]) > form"));
}

// Words that were meant for a field must not act as commands, so keys are ignored until the typing stops.
function mute() {
  clearTimeout(muteTimer);
  document.body.classList.add("is-muted");
  muteTimer = setTimeout(() => {
    muteTimer = null;
    document.body.classList.remove("is-muted");
  }, MUTE_MS);
}

function leaveField() {
  if (openRejection()) openRejection().open = false;
  card().querySelector("[data-focus]").focus({ preventScroll: true });
}

function pressKey(event) {
  const control = controlFor(event);
  const isLetter = event.key.length === 1 && event.key !== " ";
  if (!control && isLetter && openRejection()) return card().querySelector("#comment").focus();
  if (!control) return (isLetter || (muteTimer && event.key === " ")) && mute();
  event.preventDefault();
  // A key held down, or pressed before the next card shows, would decide on an utterance that nobody saw.
  if (event.repeat || isWaiting || muteTimer) return mute();
  control.click();
  if (control.dataset.then) card().querySelector(control.dataset.then).focus();
}

function bringIntoView() {
  if (card().getBoundingClientRect().bottom > innerHeight) card().scrollIntoView({ block: "nearest", behavior: "instant" });
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === "Escape") return leaveField();
  if (event.key === "Enter" && event.target.matches("#card textarea")) {
    event.preventDefault();
    return event.target.form.requestSubmit();
  }
  const movesAmongOptions = event.target.type === "radio" && event.key.startsWith("Arrow");
  if (!event.target.matches(TYPING) && !movesAmongOptions) pressKey(event);
});

htmx.config.defaultSettleDelay = 0;
document.addEventListener("htmx:beforeRequest", () => (isWaiting = true));
document.addEventListener("htmx:afterSettle", () => {
  isWaiting = false;
  (openRejection()?.querySelector("textarea") ?? card().querySelector("[data-focus]")).focus({ preventScroll: true });
  bringIntoView();
});
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => {
    isWaiting = false;
    card().querySelector("[data-offline]").hidden = false;
  });
}
document.addEventListener("toggle", ({ target }) => target.matches(".choices details") && bringIntoView(), true);
window.addEventListener("load", bringIntoView);
