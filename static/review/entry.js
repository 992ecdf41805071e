// The form of a whole entry: starts in its first column, and takes in what a worker reads meanwhile.

import { whenDone } from "./pending.js";

const form = document.querySelector("#screen");
const first = form.querySelector("[aria-invalid=true]") ?? form.querySelector("textarea");
first?.focus({ preventScroll: true });
first?.select?.();

// As in any other field, what Tab arrives at is ready to be typed over.
form.addEventListener("keyup", ({ key, target }) => {
  if (key === "Tab" && target.matches("textarea") && target.value === target.defaultValue) target.select();
});

// Only fields that nobody has touched are filled, each with the value that it is compared against.
whenDone(async () => {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  const fresh = page.querySelector("#screen")?.elements;
  if (fresh?.version.value !== form.elements.version.value) return;
  for (const shown of form.querySelectorAll("[name^=initial-]")) {
    const name = shown.name.slice("initial-".length);
    const field = form.elements[name];
    if (!fresh[name] || field.type === "checkbox" || field.value !== shown.value) continue;
    field.value = shown.value = fresh[name].value;
    if (field.matches("textarea")) field.defaultValue = field.value;
    if (field === document.activeElement) field.select?.();
  }
  form.querySelector("[role=status]").remove();
});
