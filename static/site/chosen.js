// The entry that a record's page linked to. It stays marked and named, wherever the pointer goes.

const link = location.hash.startsWith("#record-") && document.getElementById(location.hash.slice(1));
const row = link && link.closest("tbody tr");
const banner = document.querySelector(".chosen-entry");

export const chosenRows = !row ? [] : row.dataset.record
  ? [...document.querySelectorAll(`tr[data-record="${row.dataset.record}"]`)]
  : [row];

if (row) {
  for (const each of chosenRows) each.classList.add("chosen");
  if (link.dataset.wholeName) {
    Object.assign(banner.querySelector("a"), { href: link.href, textContent: link.dataset.wholeName });
    banner.hidden = false;
  }
  document.querySelector(".languages [name=next]").value += location.hash;
}
