// exchange.js: one request and its response.

const BODY_CHARACTERS_SHOWN = 20000;
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"?\s*:?|\{\s*\}|\[\s*\]|[{}[\],]|[^\s{}[\],"]+/g;

// Lays JSON out token by token: JSON.parse would round large numbers and drop repeated keys.
function layOutJson(text) {
  const parts = [];
  let depth = 0;
  const newline = () => "\n" + "  ".repeat(Math.min(Math.max(depth, 0), 24));
  for (const [token] of text.matchAll(JSON_TOKEN)) {
    if (token === "{" || token === "[") {
      depth++;
      parts.push(token + newline());
    } else if (token === "}" || token === "]") {
      depth--;
      parts.push(newline() + token);
    } else if (token === ",") {
      parts.push(token + newline());
    } else if (token[0] !== '"') {
      parts.push(element("span.json-literal", token));
    } else if (token.endsWith(":")) {
      parts.push(element("span.json-key", token), " ");
    } else {
      parts.push(element("span.json-string", token.trimEnd()));
    }
  }
  return parts;
}

function bodyView(text, isJson) {
  const start = text.slice(0, BODY_CHARACTERS_SHOWN);
  const body = element("pre.body", {tabindex: 0}, isJson ? layOutJson(start) : start);
  if (start.length === text.length) return body;
  const showAll = () => {
    fill(body, text);
    more.remove();
    body.focus();
  };
  const more = element("button.more", {click: showAll}, `Show all ${count(text.length, "character")}`);
  return [body, more];
}

function headersView(label, headers) {
  const entries = Object.entries(headers || {});
  if (!entries.length) return null;
  const lines = entries.map(([name, value]) => element("div", element("span.muted", name + ": "), value));
  return element("details.headers", element("summary", count(entries.length, label)), lines);
}

function messageView(title, firstLine, message) {
  return element("div.message", element("h4", title), element("div.first-line", firstLine),
    headersView("header", message.headers),
    message.body && bodyView(message.body, message.json),
    message.note && element("p.muted", message.note),
    headersView("trailer", message.trailers));
}

function messagesView({request, response}) {
  const sent = request
    ? messageView("Request", [element("b", request.method), " ", request.url], request)
    : messageView("Request", element("span.muted", response ? "Not stored; --keep all stores it" : "Not sent"), {});
  const received = response
    ? messageView("Response",
      [statusLabel(response.status, response.grpcCode), " ", response.grpcMessage], response)
    : messageView("Response", element("span.muted", "No response"), {});
  return element("div.messages", sent, received);
}

function problemsView(problems) {
  return problems?.length ? element("ul.problems", problems.map((text) => element("li", text))) : null;
}

function valuesView(label, text) {
  return text && element("details.headers", element("summary", label), bodyView(text, true));
}

function exchangeView(row, detail) {
  const facts = [row.node !== row.step && row.node, row.purpose, row.mode, row.setup && "setup " + row.setup,
    duration(row.ms), row.times && abridgedLabel(row)].filter(Boolean).join(" · ");
  return [
    element("div.exchange-title", badge(row.verdict, toneOf(row)), element("h3", row.case || row.step)),
    element("p.muted", facts),
    problemsView(detail.problems),
    messagesView(detail),
    detail.curl && command("curl", detail.curl),
    valuesView("Inputs", detail.inputs),
    valuesView("Outputs", detail.outputs),
  ];
}
