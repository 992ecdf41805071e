// The repair screen: choose an entry in the list or on the scan, and hand the mouse and keys to a tool.

import { TOOLS, draw, onScan } from "./drawing.js";
import { whenDone } from "./pending.js";

const form = document.querySelector("#screen");
const viewport = form.querySelector(".scan-viewport");
const sheet = form.querySelector(".scan-sheet");
const choices = () => [...form.querySelectorAll("[name=entry]")];
const chosen = () => form.querySelector("[name=entry]:checked");
const outlines = (key) => [...form.querySelectorAll(`[data-item="${key}"]`)];
let mode = "";
let tool;

function choose(key) {
  const choice = choices().find(({ value }) => value === key) ?? form.querySelector(".is-entry [name=entry]") ?? choices()[0];
  if (!choice) return;
  choice.checked = true;
  if (!mode) choice.focus({ preventScroll: true });
  for (const outline of form.querySelectorAll("[data-item]")) {
    outline.classList.toggle("chosen", outline.dataset.item === choice.value);
  }
  history.replaceState(null, "", `#${choice.value}`);
  for (const element of [choice.closest("label"), ...outlines(choice.value).slice(0, 1)]) {
    element.scrollIntoView({ block: "nearest" });
  }
}

function edit() {
  if (!chosen()) return;
  location = `${chosen().dataset.url}?${new URLSearchParams({ next: location.pathname + location.hash })}`;
}

function switchTo(next) {
  const [outline] = outlines(chosen()?.value);
  if (next === "split" && !outline) return;
  mode = form.dataset.mode = next;
  tool = next ? new TOOLS[next](outline) : undefined;
  for (const tools of form.querySelectorAll("[data-tools]")) tools.hidden = tools.dataset.tools !== next;
  draw(tool);
  if (next) viewport.focus({ preventScroll: true });
  else choose(chosen()?.value);
}

const finish = () => form.requestSubmit(form.querySelector(`[data-tools="${mode}"] [name=action]`));

form.addEventListener("submit", () => {
  form.elements.at.value = tool?.at ?? "";
  form.elements.table.value = tool?.table ?? "";
});
form.addEventListener("change", ({ target }) => target.name === "entry" && choose(target.value));
form.addEventListener("click", ({ target }) => {
  const { dataset } = target.closest("button") ?? target;
  if ("edit" in dataset) edit();
  else if ("mode" in dataset && target !== form) switchTo(dataset.mode);
  else if (dataset.edge) {
    tool[dataset.edge]();
    draw(tool);
    viewport.focus({ preventScroll: true });
  } else if (dataset.item && !mode) choose(dataset.item);
});
form.addEventListener("dblclick", ({ target }) => target.closest(".items label") && edit());

// A tool has the keys to itself, so that none of them reaches an action of the list.
window.addEventListener("keydown", (event) => {
  if (!tool || event.ctrlKey || event.metaKey || event.altKey || "+=-0".includes(event.key)) return;
  event.stopPropagation();
  if (event.key === "Escape") switchTo("");
  else if (event.key === "Enter" && !event.target.matches("button, a")) finish();
  else if (mode === "columns" && event.code === "KeyF") form.elements.carry.click();
  else if (!tool.key(event)) return;
  event.preventDefault();
  draw(tool);
}, true);

// The same for the mouse, which would otherwise move the scan.
let pressed = false;
const handlers = {
  pointerdown(event) {
    pressed = true;
    sheet.setPointerCapture(event.pointerId);
    tool.press(...onScan(event));
  },
  pointermove(event) {
    if (pressed) tool.drag(...onScan(event));
    else tool.hover?.(...onScan(event));
  },
  pointerup() {
    if (pressed && tool.release()) finish();
    pressed = false;
  },
  dblclick() {},
};
for (const [name, handle] of Object.entries(handlers)) {
  sheet?.addEventListener(name, (event) => {
    if (!tool || event.button > 0) return;
    event.stopPropagation();
    handle(event);
    draw(tool);
  });
}

// Every action loads the page anew, which must not lose the place.
const VIEW = `repair ${location.pathname}`;
if (viewport) {
  const [width, left, top] = JSON.parse(sessionStorage.getItem(VIEW)) ?? [];
  if (width) {
    sheet.style.width = width;
    viewport.scrollTo(left, top);
  }
  window.addEventListener("pagehide", () => {
    sessionStorage.setItem(VIEW, JSON.stringify([sheet.style.width, viewport.scrollLeft, viewport.scrollTop]));
  });
}
choose(location.hash.slice(1));

// The list is renewed in place, so that no key press is lost to a reload.
whenDone(async () => {
  const page = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
  if (page.querySelector("[name=version]")?.value !== form.elements.version.value) return;
  const key = chosen()?.value;
  form.querySelector(".items").replaceWith(page.querySelector(".items"));
  for (const outline of form.querySelectorAll("[data-item]")) outline.remove();
  form.querySelector("#drawing")?.before(...page.querySelectorAll("[data-item]"));
  delete form.dataset.pending;
  choose(key);
});
