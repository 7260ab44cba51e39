// Keeps the arrows and the cited place in step with the current match, and copies the citation.
// Without this script, each match is still a link to the next.

const jump = document.querySelector(".jump");
if (jump) {
  const previous = jump.querySelector("[rel=prev]");
  const next = jump.querySelector("[rel=next]");
  const [openingPrevious, openingNext] = [previous.href, next.href];
  const places = JSON.parse(jump.dataset.places);
  const write = (selector, text) => {
    for (const element of document.querySelectorAll(selector)) element.textContent = text;
  };

  const follow = () => {
    const number = Number(location.hash.match(/^#m(\d+)$/)?.[1]);
    const current = document.getElementById(`m${number}`);
    const numerals = String(number).replace(/\d/g, (digit) => jump.dataset.digits[digit]);
    jump.querySelector(".position").textContent = current ? `${numerals} / ` : "";
    const beforeFirst = current ? previous.dataset.beforeFirst : openingPrevious;
    previous.href = document.getElementById(`m${number - 1}`) ? `#m${number - 1}` : beforeFirst;
    next.href = current ? current.href : openingNext;
    const [offset, locator] = places[number - 1 - jump.dataset.before] ?? [];
    if (locator) {
      write(".locator", locator);
      write(".citation .offset", offset);
    }
  };
  follow();
  addEventListener("hashchange", follow);

  // Jumps replace the history entry, so that Back returns to the results in one step.
  document.querySelector("main").addEventListener("click", (event) => {
    const link = event.target.closest(".jump a, .text a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    location.replace(link.href);
    follow();
  });
  document.addEventListener("keydown", (event) => {
    if (event.target.closest("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    ({ n: next, p: previous })[event.key]?.click();
  });
}

const copy = document.querySelector(".citation button");
copy.hidden = !navigator.clipboard;
copy.addEventListener("click", async () => {
  await navigator.clipboard.writeText(document.getElementById("citation").innerText);
  copy.textContent = copy.dataset.copied;
});
