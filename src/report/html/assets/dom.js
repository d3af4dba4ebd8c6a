// dom.js: building elements. Recorded text only ever becomes a text node, never markup.

// Control characters, and those that reorder or hide their neighbours.
const INVISIBLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

function visible(text) {
  return String(text).replace(INVISIBLE, (character) => {
    const code = character.charCodeAt(0);
    const digits = code.toString(16);
    return code < 0x80 ? "\\x" + digits.padStart(2, "0") : "\\u" + digits.padStart(4, "0");
  });
}

function isAbsent(child) {
  return child === null || child === undefined || child === false || child === "";
}

function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (!isAbsent(child)) parent.append(child instanceof Node ? child : visible(child));
  }
  return parent;
}

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (!isAbsent(value)) node.setAttribute(name, value === true ? "" : visible(value));
  }
  return node;
}

// element("a.link.quiet", {href, click: handler}, "text", child, [more]); attributes are optional.
function element(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  if (rest[0] && rest[0].constructor === Object) setAttributes(node, rest.shift());
  return fill(node, rest);
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(setAttributes(node, attributes), children);
}

function section(id, title, note, ...content) {
  const heading = element("div.heading", element("h2", title), note && element("p", note));
  return element("section", {id, "data-title": title}, heading, content);
}

function table(headings, rows) {
  const cells = headings.map((text) => element("th", {scope: "col"}, text));
  return element("div.card.scrolls",
    element("table", element("thead", element("tr", cells)), element("tbody", rows)));
}

// `tone` is good, bad, warn, live or plain.
function badge(text, tone) {
  return element("span.badge." + tone, text);
}

function outcomeTone(outcome) {
  return {passed: "good", failed: "bad", error: "bad", aborted: "warn", inconclusive: "warn",
    running: "live"}[outcome] || "plain";
}

function statusLabel(status, name) {
  const tone = status >= 500 ? "bad" : !status || status >= 300 ? "plain" : "good";
  return element("span.status." + tone, name || status || "none");
}

function count(number, noun) {
  return number.toLocaleString("en") + " " + noun + (number === 1 ? "" : "s");
}

function duration(milliseconds) {
  return milliseconds < 1000 ? milliseconds + "ms" : (milliseconds / 1000).toFixed(1) + "s";
}

function moment(timestamp) {
  const date = new Date(timestamp);
  return isNaN(date) ? "" : date.toLocaleString([], {dateStyle: "medium", timeStyle: "short"});
}

function announce(text) {
  fill(document.getElementById("announcer"), text);
}

// The clipboard API is missing on plain-HTTP artifact hosts; copying a selection works there.
async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const focused = document.activeElement;
    const area = document.body.appendChild(element("textarea.hidden-text"));
    area.value = text;
    area.select();
    const copied = document.execCommand("copy");
    area.remove();
    focused.focus();
    return copied;
  }
}

function command(label, text) {
  const copy = async () => {
    const result = (await copyText(text)) ? "Copied" : "Not copied";
    fill(button, result);
    announce(result);
    setTimeout(() => fill(button, "Copy"), 1500);
  };
  const button = element("button", {click: copy, "aria-label": "Copy " + label}, "Copy");
  return element("div.command", {"data-command": label},
    element("span.label", label), element("code", {tabindex: 0}, text), button);
}

// Shows `atFirst` items, and a button that adds the next `limit` and gives the focus to the first.
function paged(container, items, limit, render, atFirst = limit) {
  let shown = 0;
  function add(number) {
    const added = items.slice(shown, shown + number).map((item) => render(item));
    container.append(...added);
    shown += number;
    more.hidden = shown >= items.length;
    fill(more, `Show more (${(items.length - shown).toLocaleString("en")} left)`);
    return added;
  }
  const more = element("button.more", {click: () => add(limit)[0].querySelector("summary, a").focus()});
  add(atFirst);
  return more;
}
