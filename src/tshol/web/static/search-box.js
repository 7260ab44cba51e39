// Completion and the Wylie preview. The form works without either.

const PAUSE_MS = 120;
const LONGEST_TYPED = 300;

const form = document.querySelector("form.search");
const input = form.elements.q;
const dropdown = form.querySelector(".dropdown");
const preview = form.querySelector(".preview");
const list = form.querySelector("#completions");

let timer;
let pending;
let active = -1;

async function ask(name, text, signal) {
  try {
    const response = await fetch(`${form.dataset.api}${name}?q=${encodeURIComponent(text)}`, { signal });
    return response.ok ? await response.json() : {};
  } catch {
    return {};
  }
}

function activate(index) {
  active = index;
  [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === index));
  if (index < 0) input.removeAttribute("aria-activedescendant");
  else input.setAttribute("aria-activedescendant", list.children[index].id);
}

function show(tibetan = "", completions = []) {
  preview.querySelector("output").value = tibetan;
  list.replaceChildren(
    ...completions.map((text, at) => {
      const option = document.createElement("li");
      option.id = `completion-${at}`;
      option.setAttribute("role", "option");
      option.textContent = text;
      return option;
    }),
  );
  preview.hidden = !tibetan;
  list.hidden = !completions.length;
  dropdown.hidden = preview.hidden && list.hidden;
  input.setAttribute("aria-expanded", !list.hidden);
  activate(-1);
}

function cancel() {
  clearTimeout(timer);
  pending?.abort();
}

function close() {
  cancel();
  show();
}

async function refresh() {
  const text = input.value;
  if (!text.trim() || text.length > LONGEST_TYPED) return close();
  const { signal } = (pending = new AbortController());
  const [{ tibetan }, { completions }] = await Promise.all([
    /[a-z]/i.test(text) ? ask("wylie", text, signal) : {},
    ask("complete", text, signal),
  ]);
  if (!signal.aborted) show(tibetan, completions);
}

function refreshSoon() {
  cancel();
  activate(-1);
  timer = setTimeout(refresh, PAUSE_MS);
}

function choose(option) {
  const text = option.textContent;
  input.blur(); // An input method must finish its word before the text is replaced.
  input.value = text;
  close();
  form.requestSubmit();
}

input.setAttribute("role", "combobox");
input.setAttribute("aria-autocomplete", "list");
input.setAttribute("aria-controls", list.id);
show();

// Android keyboards compose every word, so the text is read then too. The keys stay theirs.
input.addEventListener("input", refreshSoon);
input.addEventListener("blur", close);
input.addEventListener("keydown", (event) => {
  // Safari ends the composition before the key that ends it, and marks that key 229.
  if (event.isComposing || event.keyCode === 229 || dropdown.hidden) return;
  const places = list.children.length + 1; // the options, and the box itself at -1
  if (event.key === "ArrowDown") activate(((active + 2) % places) - 1);
  else if (event.key === "ArrowUp") activate(((active + places) % places) - 1);
  else if (event.key === "Enter" && active >= 0) choose(list.children[active]);
  else if (event.key === "Escape") close();
  else return;
  event.preventDefault();
});

dropdown.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
dropdown.addEventListener("click", (event) => {
  const option = event.target.closest("li");
  // The preview is one reading of what was typed, and the search weighs them all.
  if (option) choose(option);
  else form.requestSubmit();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey) return;
  if (event.target.closest("input, textarea")) return; // There it is Wylie's shad.
  event.preventDefault();
  input.focus();
  input.select();
});
