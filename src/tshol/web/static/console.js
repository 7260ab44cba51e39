// Keeps the overview's crawl figures current. Without this script, reloading does the same.

const REFRESH_MS = 2000;
const live = document.getElementById("live");

async function refresh() {
  // Replacing a link that has the focus would lose a keyboard user's place.
  if (!document.hidden && !live.contains(document.activeElement)) {
    try {
      const response = await fetch(live.dataset.source);
      if (response.ok) live.innerHTML = await response.text();
      live.classList.toggle("stale", !response.ok);
    } catch {
      live.classList.add("stale");
    }
  }
  setTimeout(refresh, REFRESH_MS);
}

setTimeout(refresh, REFRESH_MS);
