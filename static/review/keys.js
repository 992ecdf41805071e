// Works whatever has a `data-key` from the keyboard. Keys are named by position, so any layout will do.
// While typing, a letter needs Alt.

const screen = document.querySelector("#screen");
const boxes = [...document.querySelectorAll(".crop input[type=checkbox]")];

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.isComposing) return;
  const key = ["Enter", "Escape"].includes(event.key) ? event.key : event.code;
  const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (typing && key === "Escape") return event.target.blur();
  if (key === "Enter" ? event.target.matches("a, button, summary") : typing && !event.altKey) return;
  const control = document.querySelector(`[data-key="${key}"]`);
  if (!control) return;
  event.preventDefault();
  if (event.repeat) return; // a key held down must not confirm screens that nobody has seen
  if (control.matches("textarea, input:not([type=checkbox])")) {
    control.focus();
    control.select();
    const start = control.value.lastIndexOf(control.dataset.select);
    if (control.dataset.select && start >= 0) control.setSelectionRange(start, start + control.dataset.select.length);
  } else if (key === "Enter" && event.target.id === "word") {
    event.target.blur(); // back to marking
  } else {
    control.click();
  }
});

document.querySelector("[data-mark-all]")?.addEventListener("click", () => {
  const all = boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = !all;
});

// Only a crop that was seen can be confirmed.
const pictures = [...document.querySelectorAll(".crop img")];
const confirm = document.querySelector('[data-key="Enter"]');
if (pictures.length) {
  confirm.disabled = true;
  const shown = (picture) => picture.decode().catch(() => picture.closest(".crop").replaceChildren(picture.dataset.failed));
  Promise.all(pictures.map(shown)).then(() => { confirm.disabled = false; });
}

// A second Enter, while the next screen loads, would send this one again.
let sent = false;
screen?.addEventListener("submit", (event) => {
  if (sent) event.preventDefault();
  sent = true;
});
window.addEventListener("pageshow", () => {
  sent = false;
  // After Back, a browser puts the old ticks on whatever crops are now in their places.
  for (const box of boxes) box.checked = false;
});
