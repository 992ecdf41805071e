// The opening page: move among the cells with the arrow keys, and correct one in a dialog.

const TOAST_TIME = 6000; // milliseconds
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const dialog = document.querySelector("#cell-dialog");
const status = document.querySelector("#cell-status");
const cells = [...document.querySelectorAll("[data-cell]")];
const addressOf = (cell) => cell.dataset.cell.split("-").map(Number);
let editing;
let busy = false;
let toastTimer;

function say(message) {
  status.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => status.replaceChildren(), TOAST_TIME);
}

// Each table is one stop for the Tab key, at the cell that was last visited.
function visit(cell) {
  cell.closest("table").querySelector("[data-cell][tabindex='0']").tabIndex = -1;
  cell.tabIndex = 0;
  cell.focus();
}

// The nearest cell in that direction, past any that are merged away.
function neighbour(cell, [down, across]) {
  const [table, row, column] = addressOf(cell);
  const ahead = cells.filter((other) => {
    const [t, r, c] = addressOf(other);
    return t === table && (down ? c === column && (r - row) * down > 0 : r === row && (c - column) * across > 0);
  });
  return down + across > 0 ? ahead[0] : ahead.at(-1);
}

async function exchange(url, options) {
  if (busy) return;
  busy = true;
  try {
    const answer = await fetch(url, { ...options, headers: { "X-Requested-With": "fetch" } });
    if (answer.ok && answer.headers.get("Content-Type").includes("json")) return saved(await answer.json());
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (!page.querySelector("#screen")) throw new Error(answer.statusText);
    dialog.replaceChildren(...page.body.childNodes);
    if (!dialog.open) dialog.showModal();
    dialog.querySelector("textarea").focus();
    dialog.querySelector("textarea").select();
  } catch {
    failed();
  } finally {
    busy = false;
  }
}

function failed() {
  if (!dialog.open) return say(dialog.dataset.failed);
  const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "alert" });
  notice.textContent = dialog.dataset.failed;
  dialog.querySelector(".notice")?.remove();
  dialog.querySelector("h1").after(notice);
}

function saved({ message, text }) {
  if (text !== null) {
    editing.innerText = text;
    editing.classList.remove("unsure-cell");
    editing.classList.add("corrected-cell");
  }
  dialog.close();
  say(message);
}

function edit(cell) {
  if (busy) return;
  editing = cell;
  visit(cell);
  exchange(dialog.dataset.url.replace("0-0-0", cell.dataset.cell));
}

for (const cell of cells) {
  cell.tabIndex = cell === cell.closest("table").querySelector("[data-cell]") ? 0 : -1;
  cell.addEventListener("dblclick", () => edit(cell));
  cell.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in STEPS) visit(neighbour(cell, STEPS[event.key]) ?? cell);
    else if (event.key === "Enter") edit(cell);
    else return;
    event.preventDefault();
  });
}

dialog.addEventListener("submit", (event) => {
  if (event.target.id !== "screen") return;
  event.preventDefault();
  exchange(event.target.action, { method: "POST", body: new FormData(event.target) });
});
dialog.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("textarea")) return;
  event.preventDefault();
  if (!event.repeat) event.target.form.requestSubmit();
});
dialog.addEventListener("click", (event) => {
  if (!event.target.closest("[data-cancel]")) return;
  event.preventDefault();
  dialog.close();
});
