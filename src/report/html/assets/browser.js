// browser.js: every exchange, with search and filters. Only the lines in view are in the document,
// so the list is as quick with 100,000 rows as with ten.

const LINE_HEIGHT = 30;
const LINES_DRAWN = 40;
const SEARCH_REDRAW_MILLISECONDS = 400;

// By their keys in the address. A row may have several values: a server error has also failed.
const FILTERS = {
  run: {label: "All runs", valuesOf: (row) => [String(row.run)]},
  role: {label: "All kinds", valuesOf: (row) => [row.role]},
  target: {label: "All steps", valuesOf: (row) => [row.group]},
  verdict: {label: "All outcomes", valuesOf: (row) => (row.failed ? [row.verdict, "failed"] : [row.verdict])},
  status: {label: "All statuses", valuesOf: (row) => [String(row.grpcCode || row.status || "none")]},
};
// Set by a click in the grid or on a cause; they have no control of their own.
const NARROWINGS = {field: (row) => row.field, of: (row) => row.cause};
const BROWSER_KEYS = ["q", ...Object.keys(FILTERS), ...Object.keys(NARROWINGS)];

function pathOf(url) {
  return (url || "").replace(/^[a-z]+:\/\/[^/]*/, "").slice(0, 200);
}

function abridgedLabel(row) {
  return row.times ? `and ${(row.times - 1).toLocaleString("en")} like it` : "abridged";
}

class ExchangeBrowser {
  constructor(page) {
    this.page = page;
    this.matches = [];
    this.selected = null;
    this.generation = 0;
    this.search = searchBox("search", "Search the exchanges", "Search URLs, headers and bodies  ( / )",
      () => page.address.type("q", {tab: "exchanges", q: this.search.value, row: ""}));
    this.pickers = Object.fromEntries(Object.keys(FILTERS).map((name) => [name, this.picker(name)]));
    this.total = element("span.muted", {id: "match-count", role: "status"});
    this.reset = element("button.link", {click: () => this.apply({})});
    this.lines = element("div.lines", {role: "presentation"});
    this.list = element("div.list", {role: "listbox", tabindex: 0, "aria-label": "Exchanges",
      scroll: () => this.draw(), keydown: (event) => this.onKey(event)}, this.lines);
    this.pane = element("div.pane", {id: "exchange", role: "region", "aria-label": "Selected exchange"});
    this.section = section("exchanges", "Exchanges", "Arrow keys move through the list.",
      element("div.filters", this.search, Object.values(this.pickers), this.total, this.reset),
      element("div.card.browser", this.list, this.pane));
    page.address.listen((changed) => {
      if (changed(...BROWSER_KEYS)) this.refresh();
      else if (changed("row")) this.selectNamed();
    });
  }

  picker(name) {
    const {label, valuesOf} = FILTERS[name];
    const {rows, report, address} = this.page;
    const values = [...new Set(rows.flatMap(valuesOf))];
    if (name !== "run") values.sort();
    return picker("filter-" + name, name, label, values,
      (event) => address.go({tab: "exchanges", [name]: event.target.value, row: ""}),
      (value) => (name === "run" ? report.runs[value].name : value));
  }

  apply(filter, row) {
    const cleared = Object.fromEntries(BROWSER_KEYS.map((key) => [key, ""]));
    this.page.address.go({...cleared, ...filter, tab: "exchanges", row: row ? String(row.index) : ""});
  }

  show(filter, row) {
    this.apply(filter, row);
    this.section.scrollIntoView();
    this.list.focus({preventScroll: true});
  }

  reveal(row) {
    this.show({}, row);
  }

  // Sets the controls from the address, and returns the rows that its filters let through.
  candidates() {
    const {address, rows} = this.page;
    const tests = [];
    for (const [name, {valuesOf}] of Object.entries(FILTERS)) {
      const wanted = this.pickers[name].value = address.get(name);
      if (wanted) tests.push((row) => valuesOf(row).includes(wanted));
    }
    const narrowed = Object.keys(NARROWINGS).filter((key) => address.get(key));
    tests.push(...narrowed.map((key) => (row) => NARROWINGS[key](row) === address.get(key)));
    this.search.value = address.get("q");
    this.reset.hidden = !tests.length && !this.search.value;
    fill(this.reset, "Clear",
      narrowed.map((key) => (key === "of" ? " (one cause)" : ` (field ${address.get(key)})`)));
    return rows.filter((row) => tests.every((test) => test(row)));
  }

  // Rows answer a search at once; matches in headers and bodies join them as they are found.
  async refresh() {
    const generation = ++this.generation;
    const {words, fitsRoute} = parseSearch(this.page.address.get("q"));
    const candidates = this.candidates().filter(fitsRoute);
    const lacking = new Map();
    for (const row of candidates) {
      const rest = words.filter((word) => !containsText(row, word));
      if (rest.length) lacking.set(row.index, rest);
    }
    const found = new Set();
    const show = (note) =>
      this.setMatches(candidates.filter((row) => !lacking.has(row.index) || found.has(row.index)), note);
    if (!lacking.size) return show("");
    let shownAt = -Infinity;
    for await (const indexes of this.page.details.search(words, lacking)) {
      if (generation !== this.generation) return;
      indexes.forEach((index) => found.add(index));
      if (performance.now() - shownAt < SEARCH_REDRAW_MILLISECONDS) continue;
      show(", searching bodies…");
      await new Promise((resolve) => setTimeout(resolve)); // Lets the browser paint, and take keys.
      shownAt = performance.now();
    }
    if (generation === this.generation) show("");
  }

  setMatches(matches, note) {
    this.matches = matches;
    this.lines.style.height = matches.length * LINE_HEIGHT + "px";
    const total = exchangeCount(this.page.rows).toLocaleString("en");
    fill(this.total, `${exchangeCount(matches).toLocaleString("en")} of ${total}${note}`);
    this.selectNamed();
  }

  selectNamed() {
    this.select(Math.max(this.matches.indexOf(this.page.rows[this.page.address.get("row")]), 0));
  }

  choose(position) {
    this.page.address.amend({tab: "exchanges", row: String(this.matches[position].index)});
  }

  async select(position) {
    const row = this.selected = this.matches[position];
    const top = position * LINE_HEIGHT;
    const lowest = top + LINE_HEIGHT - (this.list.clientHeight || LINE_HEIGHT);
    this.list.scrollTop = Math.min(top, Math.max(this.list.scrollTop, lowest));
    this.draw();
    if (!row) return fill(this.pane, element("p.empty", "No exchange matches."));
    this.list.setAttribute("aria-activedescendant", "line-" + row.index);
    const detail = await this.page.details.get(row.index);
    if (this.selected === row) fill(this.pane, exchangeView(row, detail));
  }

  line(row, position) {
    return element("div.line", {id: "line-" + row.index, role: "option",
      "aria-selected": String(row === this.selected), "aria-posinset": position + 1,
      "aria-setsize": this.matches.length, style: `top:${position * LINE_HEIGHT}px`,
      click: () => this.choose(position)},
    element("i.dot." + toneOf(row), {title: row.verdict}), statusLabel(row.status, row.grpcCode),
    element("span.name", row.role === "case" ? [element("span.muted", row.group + " "), row.case]
      : row.role === "step" ? row.step : [element("span.muted", (row.purpose || row.role) + " "), row.node]),
    row.finding ? badge(row.finding, toneOf(row))
      : element("span.path", row.abridged ? abridgedLabel(row) : [row.method || "not sent", " ", pathOf(row.url)]));
  }

  draw() {
    const first = Math.max(Math.floor(this.list.scrollTop / LINE_HEIGHT) - 5, 0);
    fill(this.lines, this.matches.slice(first, first + LINES_DRAWN).map((row, i) => this.line(row, first + i)));
  }

  onKey(event) {
    const page = Math.floor(this.list.clientHeight / LINE_HEIGHT);
    const move = {ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: page, PageUp: -page,
      End: Infinity, Home: -Infinity}[event.key];
    if (!move || !this.matches.length) return;
    event.preventDefault();
    const position = this.matches.indexOf(this.selected) + move;
    this.choose(Math.min(Math.max(position, 0), this.matches.length - 1));
  }
}
