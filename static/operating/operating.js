"use strict";

const REFRESH_MS = 2000;

// Every answer has another CSRF token. Redrawing for that alone would take the focus from a button.
const withoutTokens = (html) => html.replace(/name="csrfmiddlewaretoken" value="\w*"/g, "");

async function keepFresh(panel, shown) {
  if (!document.hidden || shown === undefined) {
    try {
      const answer = await fetch(panel.dataset.live);
      if (answer.redirected) {
        panel.textContent = "You are signed out. Reload the page to see progress.";
        return;
      }
      if (!answer.ok) throw new Error(answer.statusText);
      const html = await answer.text();
      if (withoutTokens(html) !== shown) panel.innerHTML = html;
      shown = withoutTokens(html);
    } catch {
      panel.textContent = "The server does not answer. Trying again.";
      shown = "";
    }
  }
  setTimeout(keepFresh, REFRESH_MS, panel, shown);
}

function showBusy(form, busy) {
  form.querySelector(".busy").hidden = !busy;
  form.querySelector("[type=submit]").disabled = busy;
}

document.addEventListener("DOMContentLoaded", () => {
  for (const panel of document.querySelectorAll("[data-live]")) keepFresh(panel);
  for (const form of document.querySelectorAll("form[data-slow]")) {
    form.addEventListener("submit", () => showBusy(form, true));
    window.addEventListener("pageshow", () => showBusy(form, false));
  }
});

function showChosen(select) {
  select.closest(".form-row").querySelector(".picture")?.remove();
  if (!select.value) return;
  const picture = Object.assign(document.createElement("a"), { className: "picture", target: "_blank" });
  const scan = Object.assign(new Image(), { alt: "The chosen opening", onerror: () => scan.replaceWith("(no scan)") });
  scan.src = select.dataset.picture.replace("/0/", `/${select.value}/`);
  picture.href = new URL(".", scan.src);
  picture.append(scan, select.selectedOptions[0].text);
  select.closest(".form-row").append(picture);
}

document.addEventListener("DOMContentLoaded", () => {
  for (const select of document.querySelectorAll("select[data-picture]")) {
    django.jQuery(select).on("change", () => showChosen(select)); // Select2 tells only jQuery
    showChosen(select);
  }

  // Shift ticks everything from the last tick to this one.
  const ticks = [...document.querySelectorAll(".pages [name=page]")];
  let last = 0;
  ticks.forEach((tick, at) => tick.addEventListener("click", (event) => {
    if (event.shiftKey) for (const other of ticks.slice(Math.min(last, at), Math.max(last, at) + 1)) other.checked = tick.checked;
    last = at;
  }));
});
