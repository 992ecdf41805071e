// The opening page: zoom and pan the scan, and mark a cell on both the scan and the table.

import { chosenRows } from "./chosen.js";

const ZOOM_STEP = 1.5;
const MAX_ZOOM = 12;
const LEGIBLE_ROW = 36; // pixels
const DRAG_FROM = 4; // pixels; anything shorter is a click

const viewport = document.querySelector(".scan-viewport");
const sheet = viewport.querySelector(".scan-sheet");
const tables = document.querySelector(".opening-tables");
let zoom = 1;

// Zooms so that the point (x, y) of the viewport stays where it is.
function zoomBy(factor, x = viewport.clientWidth / 2, y = viewport.clientHeight / 2) {
  zoom = parseFloat(sheet.style.width || 100) / 100; // the repair screen restores it
  const next = Math.min(Math.max(zoom * factor, 1), MAX_ZOOM);
  const left = (viewport.scrollLeft + x) * (next / zoom) - x;
  const top = (viewport.scrollTop + y) * (next / zoom) - y;
  zoom = next;
  sheet.style.width = `${zoom * 100}%`;
  viewport.scrollTo(left, top);
}

function zoomAt(factor, clientX, clientY) {
  const frame = viewport.getBoundingClientRect();
  zoomBy(factor, clientX - frame.left, clientY - frame.top);
}

const zoomKeys = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 };
for (const button of document.querySelectorAll("[data-zoom]")) {
  button.hidden = false;
  button.addEventListener("click", () => zoomBy(zoomKeys[button.dataset.zoom]));
}
viewport.addEventListener("keydown", (event) => {
  if (event.key in zoomKeys && !event.ctrlKey && !event.metaKey) zoomBy(zoomKeys[event.key]);
});
viewport.addEventListener("dblclick", (event) => zoomAt(2, event.clientX, event.clientY));
viewport.addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return; // a trackpad's pinch also arrives this way
  event.preventDefault();
  zoomAt(Math.exp(-event.deltaY / 200), event.clientX, event.clientY);
}, { passive: false });

// One finger scrolls as the browser has it; two pinch.
let spread = 0;
const spreadOf = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
viewport.addEventListener("touchstart", ({ touches }) => {
  if (touches.length === 2) spread = spreadOf(touches);
}, { passive: true });
viewport.addEventListener("touchmove", (event) => {
  if (event.touches.length !== 2) return;
  event.preventDefault();
  const [a, b] = event.touches;
  zoomAt(spreadOf([a, b]) / spread, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
  spread = spreadOf([a, b]);
}, { passive: false });

let dragged = 0;
viewport.addEventListener("pointerdown", () => { dragged = 0; });
viewport.addEventListener("pointermove", (event) => {
  if (event.pointerType !== "mouse" || event.buttons !== 1) return;
  dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
  viewport.scrollBy(-event.movementX, -event.movementY);
});

const outlineOf = (cell) => sheet.querySelector(`[data-outline="${cell.dataset.cell}"]`);
const cellOf = (outline) => tables.querySelector(`[data-cell="${outline.dataset.outline}"]`);

// Marks the whole entry that a row is part of, and one cell of it more strongly.
function mark(row, cell) {
  for (const element of document.querySelectorAll(".marked, .pointed")) {
    element.classList.remove("marked", "pointed");
  }
  const rows = row.dataset.record ? tables.querySelectorAll(`[data-record="${row.dataset.record}"]`) : [row];
  for (const part of rows) {
    part.classList.add("marked");
    for (const each of part.querySelectorAll("[data-cell]")) outlineOf(each)?.classList.add("marked");
  }
  cell?.classList.add("pointed");
  if (cell) outlineOf(cell)?.classList.add("pointed");
}

// Scrolls one pane, and never the page, until the element is in it.
function reveal(element, pane) {
  if (!element) return;
  const box = element.getBoundingClientRect();
  const frame = pane.getBoundingClientRect();
  const offset = (start, end, from, to) => (start < from || end > to ? (start + end - from - to) / 2 : 0);
  pane.scrollBy(
    offset(box.left, box.right, frame.left, frame.right),
    offset(box.top, box.bottom, frame.top, frame.bottom),
  );
}

function pointAtTable({ target }) {
  const row = target.closest("tbody tr");
  if (!row) return;
  mark(row, target.closest("[data-cell]"));
  reveal(sheet.querySelector(".pointed") ?? sheet.querySelector(".marked"), viewport);
}
tables.addEventListener("pointerover", pointAtTable);
tables.addEventListener("focusin", pointAtTable);

function pointAtScan({ target, type, buttons }) {
  if (!target.dataset.outline || (type === "click" ? dragged > DRAG_FROM : buttons)) return;
  const cell = cellOf(target);
  mark(cell.parentElement, cell);
  reveal(cell, tables);
}
sheet.addEventListener("pointerover", pointAtScan);
sheet.addEventListener("click", pointAtScan);

const outlinesIn = (selector) =>
  chosenRows.flatMap((row) => [...row.querySelectorAll(selector)]).map(outlineOf).filter(Boolean);

function around(outlines) {
  const boxes = outlines.map((outline) => outline.getBoundingClientRect());
  const [left, top] = ["left", "top"].map((edge) => Math.min(...boxes.map((box) => box[edge])));
  const [right, bottom] = ["right", "bottom"].map((edge) => Math.max(...boxes.map((box) => box[edge])));
  return new DOMRect(left, top, right - left, bottom - top);
}

// Shows the chosen entry large enough to read: all of it where that fits, and else its name.
function landOnChosen() {
  document.querySelector(".opening-bar").scrollIntoView({ behavior: "instant" });
  viewport.focus({ preventScroll: true });
  reveal(chosenRows[0].querySelector("[data-name]") ?? chosenRows[0], tables);
  const entry = outlinesIn("[data-cell]");
  if (!entry.length) return;
  for (const outline of entry) outline.classList.add("chosen");
  const name = outlinesIn("[data-name]").length ? outlinesIn("[data-name]") : entry;
  const fitting = (outlines) => (0.94 * viewport.clientWidth) / around(outlines).width;
  const legible = LEGIBLE_ROW / around([name[0]]).height;
  zoomBy(Math.max(fitting(entry), Math.min(legible, fitting(name))));
  const box = around(fitting(entry) > 0.94 ? entry : name);
  const frame = viewport.getBoundingClientRect();
  viewport.scrollBy(
    box.left + box.width / 2 - frame.left - viewport.clientWidth / 2,
    box.top + box.height / 2 - frame.top - viewport.clientHeight / 2,
  );
}

if (chosenRows.length) {
  landOnChosen();
  // Tabbing on from the scan reaches the entry, not the top of its table.
  const toEntry = () => tables.matches(":focus-visible") && chosenRows[0].querySelector("a")?.focus();
  tables.addEventListener("focus", toEntry, { once: true });
  // Until the page has loaded, the browser may still jump to the address's fragment.
  addEventListener("load", () => requestAnimationFrame(landOnChosen));
}
