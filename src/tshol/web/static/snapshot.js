// Steps through the matches without loading the page again, keeps the reader's place in another
// script or language, and copies the citation. Without it, the arrows are ordinary links.

const paragraphs = [...document.querySelectorAll(".text p")];
let current;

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
    const number = Number(location.hash.match(/^#m(\d+)$/)?.[1] ?? jump.dataset.current);
    current = document.getElementById(`m${number}`);
    const numerals = String(number).replace(/\d/g, (digit) => jump.dataset.digits[digit]);
    jump.querySelector(".position").textContent = current ? `${numerals} / ` : "";
    const beforeFirst = current ? previous.dataset.beforeFirst : openingPrevious;
    previous.href = document.getElementById(`m${number - 1}`) ? `#m${number - 1}` : beforeFirst;
    next.href = current ? current.href : openingNext;
    const [offset, locator] = places[number - 1 - jump.dataset.before] ?? [];
    if (locator) {
      write("bdi.locator", locator);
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
    location.replace(document.querySelector(link.hash) ? link.hash : link.href);
    follow();
  });
  document.addEventListener("keydown", (event) => {
    if (event.target.closest("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    ({ n: next, p: previous })[event.key]?.click();
  });
}

function keepPlace(link, paragraph) {
  const address = new URL(link.href);
  if (current) {
    for (const name of ["at", "offset"]) address.searchParams.delete(name);
    address.searchParams.set("match", current.id.slice(1));
    address.hash = current.id;
  }
  if (paragraph > 0) address.hash = `p${paragraph}`;
  link.href = address;
}

for (const link of document.querySelectorAll(".foot nav a")) {
  link.addEventListener("click", () => keepPlace(link));
}
for (const link of document.querySelectorAll(".tools .switch a")) {
  link.addEventListener("click", () => {
    const top = link.getBoundingClientRect().bottom;
    const box = (current ?? document.getElementById("here"))?.getBoundingClientRect();
    const isInView = box && box.bottom > top && box.top < innerHeight;
    keepPlace(link, isInView ? 0 : paragraphs.findIndex((p) => p.getBoundingClientRect().bottom > top));
  });
}
// Both scripts have the same paragraphs. The font changes their heights.
const opening = paragraphs[location.hash.match(/^#p(\d+)$/)?.[1]];
document.fonts.ready.then(() => opening?.scrollIntoView());

const copy = document.querySelector(".citation button");
copy.hidden = !navigator.clipboard;
copy.addEventListener("click", async () => {
  await navigator.clipboard.writeText(document.getElementById("citation").innerText);
  copy.textContent = copy.dataset.copied;
});
