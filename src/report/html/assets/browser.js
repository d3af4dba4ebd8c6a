// browser.js: every exchange, with search and filters. Only the lines in view are in the document,
// so the list is as quick with 100,000 rows as with ten.

const LINE_HEIGHT = 30;
const LINES_DRAWN = 40;
const SEARCH_REDRAW_MILLISECONDS = 400;

const FILTERS = {
  run: {label: "All runs", valueOf: (row) => String(row.run)},
  role: {label: "All kinds", valueOf: (row) => row.role},
  target: {label: "All steps", valueOf: (row) => row.target || row.node},
  verdict: {label: "All outcomes", valueOf: (row) => row.verdict},
  status: {label: "All statuses", valueOf: (row) => String(row.grpcCode || row.status || "none")},
};

function pathOf(url) {
  return (url || "").replace(/^[a-z]+:\/\/[^/]*/, "").slice(0, 200);
}

class ExchangeBrowser {
  constructor(page) {
    this.page = page;
    this.matches = [];
    this.selected = null;
    this.generation = 0;
    this.narrowing = {}; // Set by a click in the grid or on a cause; has no control of its own.
    this.search = element("input", {type: "search", id: "search", "aria-label": "Search the exchanges",
      placeholder: "Search IDs, URLs, headers and bodies  ( / )", input: () => this.refresh()});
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
    this.refresh();
  }

  picker(name) {
    const {label, valueOf} = FILTERS[name];
    const values = [...new Set(this.page.rows.map(valueOf))];
    if (name !== "run") values.sort();
    const options = values.map((value) => {
      const option = element("option", name === "run" ? this.page.report.runs[value].name : value);
      option.value = value;
      return option;
    });
    const all = element("option", label);
    all.value = "";
    return element("select", {id: "filter-" + name, "aria-label": "Filter by " + name,
      hidden: values.length < 2, change: () => this.refresh()}, all, options);
  }

  apply(filter, row) {
    this.search.value = "";
    for (const [name, picker] of Object.entries(this.pickers)) picker.value = filter[name] ?? "";
    this.narrowing = {field: filter.field, cause: filter.cause};
    this.selected = row;
    this.refresh();
  }

  show(filter, row) {
    this.apply(filter, row);
    this.section.scrollIntoView();
    this.list.focus({preventScroll: true});
  }

  reveal(row) {
    this.show({}, row);
  }

  candidates() {
    const tests = Object.entries(this.pickers).filter(([, picker]) => picker.value)
      .map(([name, {value}]) => (row) => FILTERS[name].valueOf(row) === value);
    for (const [key, value] of Object.entries(this.narrowing)) {
      if (value !== undefined) tests.push((row) => row[key] === value);
    }
    this.reset.hidden = !tests.length && !this.search.value;
    fill(this.reset, this.narrowing.field ? `Clear (field ${this.narrowing.field})` : "Clear");
    return this.page.rows.filter((row) => tests.every((test) => test(row)));
  }

  // Rows answer a search at once; matches in headers and bodies join them as they are found.
  async refresh() {
    const generation = ++this.generation;
    const needle = this.search.value.trim().toLowerCase();
    const candidates = this.candidates();
    if (!needle) return this.setMatches(candidates, "");
    const found = new Set();
    for (const row of candidates) if (containsText(row, needle)) found.add(row.index);
    const show = (note) => this.setMatches(candidates.filter((row) => found.has(row.index)), note);
    let shownAt = -Infinity;
    for await (const indexes of this.page.details.search(needle)) {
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
    const total = this.page.rows.length.toLocaleString("en");
    fill(this.total, `${matches.length.toLocaleString("en")} of ${total}${note}`);
    this.select(Math.max(matches.indexOf(this.selected), 0));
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
      click: () => this.select(position)},
    element("i.dot." + toneOf(row), {title: row.verdict}), statusLabel(row.status, row.grpcCode),
    element("span.name", row.role === "case" ? [element("span.muted", row.target + " "), row.case]
      : row.role === "step" ? row.step : [element("span.muted", (row.purpose || row.role) + " "), row.node]),
    row.finding ? badge(row.finding, toneOf(row))
      : element("span.path", row.method || "not sent", " ", pathOf(row.url)));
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
    this.select(Math.min(Math.max(position, 0), this.matches.length - 1));
  }
}
