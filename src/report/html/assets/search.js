// search.js: what a search box understands. Every word must be found, in any order and any case.
// "Quoted words" are one. A method in capitals must be the request's, and a path after it must be in
// the request's URL, where {id} stands for any segment.

const METHODS = new Set(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "QUERY", "GRPC"]);

function searchWords(text) {
  return [...text.matchAll(/"([^"]+)"(?=\s|$)|\S+/g)].map(([word, quoted]) => quoted ?? word);
}

function pathPattern(path) {
  const literal = (part) => part.replace(/[^\w/]/g, "\\$&");
  return new RegExp(path.split(/\{[^{}/]*\}/).map(literal).join("[^/]*"), "i");
}

// `fitsRoute` tests a row or a request; `words` are the rest, in lower case.
function parseSearch(text) {
  const words = searchWords(text);
  const method = METHODS.has(words[0]) ? words.shift() : null;
  const path = method && words[0]?.startsWith("/") ? pathPattern(words.shift()) : null;
  return {
    words: words.map((word) => word.toLowerCase()),
    fitsRoute: (row) => !method || (row?.method === method && (!path || path.test(row.url))),
  };
}

function containsText(value, needle) {
  if (typeof value === "string") return value.toLowerCase().includes(needle);
  if (value === null || typeof value !== "object") return false;
  for (const key in value) {
    if (containsText(key === "status" ? String(value[key]) : value[key], needle)) return true;
  }
  return false;
}

function containsWords(value, words) {
  return words.every((word) => containsText(value, word));
}

function searchBox(id, label, placeholder, input) {
  return element("input", {type: "search", id, "aria-label": label, placeholder, input});
}

// A drop-down list whose first entry, `all`, has the value "".
function picker(id, name, all, values, change, labelOf = (value) => value) {
  const option = (label, value) => Object.assign(element("option", label), {value});
  return element("select", {id, "aria-label": "Filter by " + name, hidden: values.length < 2, change},
    option(all, ""), values.map((value) => option(labelOf(value), value)));
}
