// Keeps figures and jobs current, and sends files in pieces. Every form also works without it.

const main = document.querySelector("main");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let typing = false;
let leaving = false;
let sending = 0;

// Each showing of a page marks its forms afresh, which is no change to what it says.
const withoutMarks = (html) => html.replace(/name="shown" value="\w+"/g, "");

// Replaces a region with its source until `isOver`. A slow server is asked less often.
async function follow(region, ms, isOver = () => false) {
  let shown = "";
  for (let wait = ms; !isOver(); ) {
    await pause(wait);
    if (document.hidden || leaving) continue;
    const started = performance.now();
    const response = await fetch(region.dataset.source).catch(() => null);
    const html = response?.ok ? await response.text().catch(() => null) : null;
    wait = Math.max(ms, 4 * (performance.now() - started));
    region.dataset.problem = html === null ? main.dataset.stale : "";
    if (html === null || withoutMarks(html) === shown || region.matches(":active")) continue;
    shown = withoutMarks(html);
    const controls = () => [...region.querySelectorAll("a, button, summary")];
    const name = (control) => control.href ?? control.textContent;
    const focused = controls().includes(document.activeElement) && name(document.activeElement);
    region.innerHTML = html;
    controls().find((control) => name(control) === focused)?.focus({ preventScroll: true });
  }
}

const live = document.getElementById("live");
if (live) follow(live, 2000);

const jobs = document.getElementById("jobs");
const allEnded = () => !jobs.querySelector("[data-running]");
if (jobs && !allEnded()) {
  follow(jobs, 700, allEnded).then(() => {
    if (!(typing || leaving || sending)) refreshContent();
  });
}

// A job that has ended has changed what the rest of the page shows.
async function refreshContent() {
  const response = await fetch(main.dataset.source).catch(() => null);
  if (!response?.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (typing || leaving || sending) return;
  document.getElementById("paused").replaceWith(fresh.getElementById("paused"));
  if (!live) document.getElementById("content").replaceWith(fresh.getElementById("content"));
}

function setField(form, name, value) {
  const field = form.elements[name] ?? form.appendChild(document.createElement("input"));
  Object.assign(field, { type: "hidden", name, value });
}

class Refusal extends Error {}
let pieceBytes = 4_000_000;

// Returns how many bytes were taken. A piece may be sent twice.
async function sendPiece(form, batch, file, offset) {
  for (let failures = 0; failures < 5; ) {
    const piece = file.slice(offset, offset + pieceBytes);
    const body = new FormData();
    const name = file.webkitRelativePath || file.name;
    const fields = { token: form.elements.token.value, batch, name, offset };
    for (const [key, value] of Object.entries(fields)) body.set(key, value);
    body.set("file", piece, "piece");
    const response = await fetch(main.dataset.pieces, { method: "POST", body }).catch(() => null);
    if (response?.status === 204) return piece.size;
    if ([400, 401, 403].includes(response?.status)) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      throw new Refusal(page.querySelector(".error")?.textContent);
    }
    // A proxy may refuse a large body, or hang up on it.
    pieceBytes = 500_000;
    await pause(500 * 2 ** failures++);
  }
  throw new Refusal();
}

async function upload(form) {
  const inputs = [...form.querySelectorAll("[type=file]")];
  const files = inputs.flatMap((input) => [...input.files]);
  const [state, bar, button] = [".upload", "progress", "button"].map((s) => form.querySelector(s));
  const say = (text) => Object.assign(state, { hidden: false, textContent: text });
  if (!files.length) return say(state.dataset.empty);
  const random = crypto.getRandomValues(new Uint8Array(16));
  const batch = [...random].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  say(state.dataset.sending);
  Object.assign(bar, { hidden: false, value: 0, max: files.reduce((n, f) => n + f.size, 1) });
  button.disabled = true;
  sending++;
  try {
    for (const file of files) {
      let offset = 0;
      do {
        const taken = await sendPiece(form, batch, file, offset);
        offset += taken;
        bar.value += taken;
      } while (offset < file.size);
    }
  } catch (error) {
    bar.hidden = true;
    button.disabled = false;
    return say((error instanceof Refusal && error.message) || state.dataset.failed);
  } finally {
    sending--;
  }
  for (const input of inputs) input.disabled = true;
  setField(form, "batch", batch);
  leaving = true;
  form.submit();
}

// The second click of a double one may land on the next page, and on another row's button.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button, summary")) event.preventDefault();
});
document.addEventListener("input", () => (typing = true));
document.addEventListener("toggle", (event) => (typing ||= event.target.matches(".question")), true);
addEventListener("beforeunload", (event) => sending && event.preventDefault());
addEventListener("pageshow", () => (leaving = false));
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.elements.shown) setField(form, "script", "1");
  if (form.querySelector("[type=file]")) {
    event.preventDefault();
    upload(form);
  } else {
    leaving = true;
  }
});
