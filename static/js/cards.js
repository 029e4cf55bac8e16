// The keyboard of the review and verdict forms. A key presses the visible control whose data-key it is.

const TYPING = "textarea, select, input:not([type=radio], [type=checkbox])";
const card = () => document.getElementById("card");
let isWaiting = false;

function controlFor(event) {
  // The top row's digits need Shift on an AZERTY keyboard, so they go by their place.
  const key = /^Digit\d$/.test(event.code) ? event.code.slice(-1) : event.key.toLowerCase();
  const controls = [...card().querySelectorAll("[data-key]")];
  return controls.find((control) => control.dataset.key === key && !control.closest("details:not([open]) > form"));
}

function leaveField(event) {
  const panel = event.target.closest("#card details");
  if (panel) panel.open = false;
  card().querySelector("[data-focus]").focus({ preventScroll: true });
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === "Escape" && card().contains(event.target)) return leaveField(event);
  if (event.key === "Enter" && event.target.matches("#card textarea")) {
    event.preventDefault();
    return event.target.form.requestSubmit();
  }
  const movesAmongOptions = event.target.type === "radio" && event.key.startsWith("Arrow");
  const control = event.target.matches(TYPING) || movesAmongOptions ? null : controlFor(event);
  // Someone who opened the rejection and starts typing a comment too early must not approve.
  const openForm = card().querySelector(".choices details[open]");
  if (!control || (openForm && !openForm.contains(control))) return;
  event.preventDefault();
  // A key held down, or pressed before the next card shows, would decide on an utterance that nobody saw.
  if (event.repeat || isWaiting) return;
  control.click();
  if (control.dataset.then) card().querySelector(control.dataset.then).focus();
});

document.addEventListener("htmx:beforeRequest", () => (isWaiting = true));
document.addEventListener("htmx:afterSettle", () => {
  isWaiting = false;
  const openForm = card().querySelector(".choices details[open] textarea");
  (openForm ?? card().querySelector("[data-focus]")).focus({ preventScroll: true });
});
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => {
    isWaiting = false;
    card().querySelector("[data-offline]").hidden = false;
  });
}
htmx.config.defaultSettleDelay = 0;
