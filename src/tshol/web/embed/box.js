// One search box, for the tag that runs this. script.py supplies CONFIG and the enclosing scope.
// Nodes are built one by one, so crawled text stays text and Trusted Types have nothing to refuse.

const HITS_PER_PAGE = 10;
const LONGEST_TITLE = 160;
const LONGEST_ADDRESS = 90;
const PATIENCE_MS = 30000;
const FONT_FAMILY = "tshol-noto-serif-tibetan";
const UNTRACKED = { credentials: "omit", referrerPolicy: "no-referrer" };

const tag = document.currentScript;
const root = new URL(".", tag.src);
// `site:www.HOST` is the host with or without www, and none of its other subdomains.
const ownSite = location.host.replace(/^(www\.)?(?!\[)/, "www.");
const givenSites = tag.dataset.site?.trim();
const sites = givenSites === "*" ? "" : givenSites || ownSite;
let language, fontLoading;

// Text

function chooseLanguage(host) {
  const wishes = [tag.dataset.lang, tag.lang, host.closest("[lang]")?.lang, ...navigator.languages];
  const codes = wishes.map((wish) => wish?.toLowerCase().split(/[-_]/)[0].replace(/^dz$/, "bo"));
  return CONFIG.languages[codes.find((code) => Object.keys(CONFIG.languages).includes(code)) ?? "bo"];
}

const numerals = (value) => String(value).replace(/\d/g, (digit) => language.digits[digit]);
const number = (value) => numerals(value.toLocaleString("en"));
const fill = (message, values) => message.replace(/{(\w+)}/g, (_, name) => values[name]);
const words = (name, values) => fill(language.strings[name], values);
const say = (name, values) => typeset(words(name, values));

function element(name, attributes, ...children) {
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

function button(className, label, action) {
  const node = element("button", { type: "button", class: className }, label);
  node.addEventListener("click", action);
  return node;
}

// Each shad is tied to the space before it, where Chromium would break the line.
function tied(letters) {
  const text = letters.join("").replace(/[\u202a-\u202e\u2066-\u2069]/g, "").replace(/\s+/g, " ");
  const pieces = text.split(/( [\u0f0d-\u0f11\u0f14])/);
  return pieces.map((piece, at) => (at % 2 ? element("span", { class: "tied" }, piece) : piece));
}

// Highlights count code points. One that would part a stack takes the whole of it.
function typeset(text, highlights = []) {
  const letters = [...text];
  const inStack = (at) => /\p{M}/u.test(letters[at] ?? "");
  const lang = /[\u0f00-\u0fff]/.test(text) ? "bo" : /[\u3400-\u9fff]/.test(text) ? "zh" : "en";
  const node = element("bdi", { lang });
  let position = 0;
  for (let [start, end] of highlights) {
    while (start > position && inStack(start)) start--;
    while (inStack(end)) end++;
    start = Math.max(start, position);
    if (start >= Math.min(end, letters.length)) continue;
    node.append(...tied(letters.slice(position, start)), element("mark", {}, tied(letters.slice(start, end))));
    position = end;
  }
  node.append(...tied(letters.slice(position)));
  return node;
}

// After a whole syllable or word, if one ends nearby.
function shortened(text, longest) {
  const letters = [...text];
  if (letters.length <= longest) return text;
  return letters.slice(0, longest).join("").replace(/([་།\s/])[^་།\s/]{0,20}$/u, "$1") + "…";
}

function date(iso) {
  const [year, month, day] = iso.slice(0, 10).split("-").map(Number);
  const monthName = new Date(2000, month - 1).toLocaleString("en", { month: "short" });
  const written = numerals(words("date", { year, month, day, monthName }));
  return element("time", { datetime: iso }, typeset(written));
}

// Hits

const isWebLink = (url) => /^https?:\/\//i.test(url);

function address(url) {
  const short = url.replace(/^https?:\/\//i, "").replace(`${location.host}/`, "/");
  try {
    return shortened(decodeURI(short), LONGEST_ADDRESS);
  } catch {
    return shortened(short, LONGEST_ADDRESS);
  }
}

function hitItem(hit) {
  // An imported page may have any address. It is then reached by its copy, if it allows one.
  const copy = hit.snapshot && new URL(`snapshot/${encodeURIComponent(hit.key)}`, root);
  const href = isWebLink(hit.url) ? hit.url : copy;
  const title = typeset(shortened(hit.title, LONGEST_TITLE) || address(hit.url), hit.title_highlights);
  const snippet = hit.snippet + (hit.snippet.endsWith("་") ? "…" : "");
  return element(
    "li",
    {},
    element("h2", {}, href ? element("a", { href, rel: "noreferrer" }, title) : title),
    element("p", { class: "snippet" }, typeset(snippet, hit.highlights)),
    element(
      "p",
      { class: "note row" },
      hit.match === "near" && element("b", {}, say("near")),
      hit.date && date(hit.date),
      hit.locator && typeset(shortened(hit.locator, LONGEST_ADDRESS)),
      hit.title && typeset(address(hit.url)),
    ),
  );
}

function termsRow(label, terms) {
  const shown = terms.slice(0, 20).map((term) => element("b", {}, typeset(shortened(term, 80))));
  return shown.length && element("p", { class: "note row" }, say(label), shown);
}

function summary(results, query, page) {
  const { total, exact_total: exact } = results;
  const note = (name, values) => element("span", { class: "note" }, say(name, values));
  return [
    element(
      "p",
      {},
      say(total === 1 ? "onePage" : "pages", { count: number(total) }),
      exact < total && note("exact", { count: number(exact) }),
      page > 1 && note("page", { number: number(page) }),
    ),
    termsRow("searchedAs", results.searched_as.filter((reading) => !query.includes(reading))),
    termsRow("ignored", results.ignored),
  ];
}

const notice = (heading, detail) => [
  element("p", {}, say(heading)),
  detail && element("p", { class: "note" }, detail),
];

// The server

class Refusal extends Error {}

async function ask(parameters, signal) {
  const url = new URL(`api/search?${new URLSearchParams(parameters)}`, root);
  const response = await fetch(url, { ...UNTRACKED, signal });
  const answer = await response.json();
  if (!response.ok) throw new (response.status === 400 ? Refusal : Error)(answer.error);
  return answer;
}

// Whether the sites have any page at all. Two filters of a kind mean either.
async function isIndexed(signal) {
  return (await ask({ q: "lang:bo lang:dz lang:other", site: sites, limit: 0 }, signal)).total > 0;
}

// A shadow tree cannot declare a font, so it is added to the page under a name of our own. Given
// as bytes, it is fetched with no referrer, and needs no `font-src`.
async function fetchFont() {
  const isLoaded = () => [...document.fonts].some((face) => face.family === FONT_FAMILY);
  if (isLoaded()) return;
  try {
    const bytes = await (await fetch(new URL(CONFIG.font, root), UNTRACKED)).arrayBuffer();
    const face = new FontFace(FONT_FAMILY, bytes, { unicodeRange: "U+0F00-0FFF, U+200C-200D, U+25CC" });
    await face.load();
    if (!isLoaded()) document.fonts.add(face);
  } catch (error) {
    console.warn("tshol: the Tibetan font could not be loaded.", error);
    fontLoading = null;
  }
}

const loadFont = () => (fontLoading ??= fetchFont());

function crc32(ascii) {
  let sum = ~0;
  for (const letter of ascii) {
    sum ^= letter.charCodeAt(0);
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum >>> 0;
}

// The box

function magnifier() {
  const [icon, path] = ["svg", "path"].map((name) => document.createElementNS("http://www.w3.org/2000/svg", name));
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.setAttribute("aria-hidden", "true");
  path.setAttribute("d", "m15.5 15.5 5 5M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0");
  icon.append(path);
  return icon;
}

function searchBox() {
  const label = tag.dataset.label || words(sites === ownSite ? "searchSite" : "search");
  const input = element("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
    enterkeyhint: "search",
  });
  const submit = element("button", { "aria-label": words("search") }, magnifier());
  const form = element("form", { role: "search", "aria-label": label }, input, submit);
  // A live region is announced only if it was there before its text.
  const status = element("div", { class: "status", role: "status", tabindex: -1 });
  const listing = element("div", {});
  const panel = element("div", { class: "panel" }, status, listing);
  let running;

  function show(said, listed = []) {
    status.replaceChildren(...said.filter(Boolean));
    listing.replaceChildren(...listed.filter(Boolean));
    listing.removeAttribute("aria-busy");
    panel.classList.toggle("open", said.length > 0);
  }

  // The button is about to go, so the focus moves to the head of the answer.
  const follow = (query, page) => () => {
    input.value = query;
    status.focus();
    search(query, page);
  };

  function suggestions(queries) {
    const offers = queries.map((query) => button("suggestion", typeset(query), follow(query, 1)));
    return offers.length && element("p", { class: "row" }, say("didYouMean"), offers);
  }

  function pager(query, page, hasMore) {
    const hasNext = hasMore && page * HITS_PER_PAGE <= CONFIG.deepestOffset;
    const place = words("page", { number: number(page) });
    return (page > 1 || hasNext) && element(
      "nav",
      { "aria-label": place },
      page > 1 && button("previous", say("previous"), follow(query, page - 1)),
      element("span", { class: "note" }, typeset(place)),
      hasNext && button("next", say("next"), follow(query, page + 1)),
    );
  }

  async function answer(query, page, signal) {
    if ([...query].length > CONFIG.longestQuery) {
      throw new Refusal(words("tooLong", { count: number(CONFIG.longestQuery) }));
    }
    const offset = (page - 1) * HITS_PER_PAGE;
    const results = await ask({ q: query, site: sites, limit: HITS_PER_PAGE, offset }, signal);
    const offers = suggestions(results.suggestions);
    if (!results.total) {
      const advice = !sites || (await isIndexed(signal)) ? "tryFewer" : "notIndexed";
      return [notice("nothing", say(advice)), [offers]];
    }
    // Safari takes a list without markers for no list, unless it has the role.
    const hits = element("ol", { role: "list" }, results.hits.map(hitItem));
    return [summary(results, query, page), [offers, hits, pager(query, page, results.has_more)]];
  }

  function failure(error, again) {
    if (error instanceof Refusal) return [notice("refused", typeset(error.message))];
    return [notice("unavailable"), [button("again", say("tryAgain"), again)]];
  }

  async function search(query, page) {
    running?.abort();
    const own = (running = new AbortController());
    if (!query) return show([]);
    status.replaceChildren(element("p", {}, say("searching")));
    listing.setAttribute("aria-busy", "true");
    panel.classList.add("open");
    const timer = setTimeout(() => own.abort(), PATIENCE_MS);
    const shown = await answer(query, page, own.signal).catch((error) => {
      if (running === own && !(error instanceof Refusal)) {
        const policy = `A Content-Security-Policy must have ${root.origin} in connect-src.`;
        console.error(`tshol: ${root} gave no results. ${error instanceof TypeError ? policy : ""}`, error);
      }
      return failure(error, follow(query, page));
    });
    clearTimeout(timer);
    if (running === own) show(...shown);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    loadFont();
    search(input.value.trim(), 1);
  });
  input.addEventListener("input", () => input.value || search("", 1));
  // A visitor who never searches is spared the font, unless the box itself needs it.
  if (/[\u0f00-\u0fff]/.test(label) || language.tag === "bo") loadFont();
  else input.addEventListener("focus", loadFont, { once: true });
  // The page sees no field here, so its one-key shortcuts would take the letters.
  for (const type of ["keydown", "keypress", "keyup"]) {
    input.addEventListener(type, (event) => event.key?.length === 1 && event.stopPropagation());
  }
  return [form, panel];
}

function refusal() {
  const cause = CONFIG.origins.length ? "unlisted" : "off";
  const explain = ({ strings }) => `${strings[cause]} ${fill(strings.remedy, { origin: `"${location.origin}"` })}`;
  console.error(`tshol: ${explain(CONFIG.languages.en)}`);
  return element("div", { class: "panel open" }, notice("unavailable", typeset(explain(language))));
}

function place(host) {
  const { target } = tag.dataset;
  const container = target && document.getElementById(target.replace(/^#/, ""));
  if (target && !container) console.error(`tshol: data-target names "${target}", and no element has that id.`);
  if (container) container.append(host);
  else if (document.body.contains(tag)) tag.after(host);
  else document.body.prepend(host);
}

function addStyles(shadow) {
  if (shadow.adoptedStyleSheets) {
    // Unlike a style element, this needs no `style-src`.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(CONFIG.styles);
    shadow.adoptedStyleSheets = [sheet];
  } else {
    shadow.append(element("style", {}, CONFIG.styles));
  }
}

function start() {
  const host = element("tshol-search", {});
  const shadow = host.attachShadow({ mode: "open" });
  addStyles(shadow);
  place(host);
  language = chooseLanguage(host);
  const content = CONFIG.origins.includes(crc32(location.origin)) ? searchBox() : refusal();
  const theme = tag.dataset.theme === "dark" ? "box dark" : "box";
  shadow.append(element("div", { class: theme, lang: language.tag }, content));
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();
