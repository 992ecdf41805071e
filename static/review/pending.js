// Calls back once a worker has brought the records up to date with the corrections.

const FIRST_WAIT = 700; // milliseconds
const LONGEST_WAIT = 10000;

export function whenDone(callback, wait = FIRST_WAIT) {
  const url = document.querySelector("[data-pending]")?.dataset.pending;
  if (!url) return;
  setTimeout(async () => {
    const answer = await fetch(url).then((response) => response.json()).catch(() => ({ pending: true }));
    if (answer.pending) whenDone(callback, Math.min(wait * 1.3, LONGEST_WAIT));
    else callback();
  }, wait);
}
