// Offers the parallels of whatever is selected in a saved copy.

const FEWEST_SYLLABLES = 4;
const LINGER_MS = 400;
const form = document.querySelector("form.selection");
const text = document.querySelector(".text");
let hiding;

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  const inText = text?.contains(selection.anchorNode) || text?.contains(selection.focusNode);
  const passage = inText ? selection.toString().trim() : "";
  clearTimeout(hiding);
  if (passage.split(/[་༌\s]+/).filter(Boolean).length >= FEWEST_SYLLABLES) {
    form.elements.q.value = passage;
    form.hidden = false;
  } else {
    // A tap on the button clears the selection before it becomes a click.
    hiding = setTimeout(() => (form.hidden = true), LINGER_MS);
  }
});
form.addEventListener("mousedown", (event) => event.preventDefault());
