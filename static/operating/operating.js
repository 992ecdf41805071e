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
