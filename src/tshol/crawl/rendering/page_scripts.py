"""The JavaScript that tshol itself runs in a page."""

BEFORE_THE_PAGE = """
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"])
  delete window[name];
// A request may wait long for its host's turn, which is no reason to give up on it.
Object.defineProperty(XMLHttpRequest.prototype, "timeout", {get: () => 0, set() {}});
AbortSignal.timeout = () => new AbortController().signal;
"""

MEASURE = """() => {
  const measure = root => [...root.querySelectorAll("*")].reduce(
    (sum, each) => sum + (each.shadowRoot ? measure(each.shadowRoot) : 0),
    root.textContent.length + root.querySelectorAll("a").length);
  return [measure(document.documentElement), document.body?.innerText.trim().length ?? 0];
}"""
"""A number that changes as the page is filled, and the length of its visible text."""

SERIALIZE = """limit => {
  // Copied into an inert document, where no custom element reacts.
  const inert = document.implementation.createHTMLDocument("");
  const dropped = `script:not([type="application/ld+json" i]), noscript, template, base,
    meta[charset], meta[http-equiv="content-type" i]`;
  const copy = (node, parent) => {
    if (node.nodeType === Node.ELEMENT_NODE && node.matches(dropped)) return;
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    const made = parent.appendChild(inert.importNode(node, false));
    if (node instanceof HTMLAnchorElement && /^#[!/]/.test(node.getAttribute("href")))
      made.setAttribute("href", node.href);
    for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes)
      copy(child, made);
  };
  inert.documentElement.remove();
  copy(document.documentElement, inert);
  const base = inert.createElement("base");
  base.setAttribute("href", document.baseURI);
  inert.head?.prepend(base);
  const markup = "<!doctype html>" + inert.documentElement.outerHTML;
  return markup.length > limit ? null : markup;
}"""
"""The page as it stands, shadow trees included, without its scripts. Null if it is too long."""
