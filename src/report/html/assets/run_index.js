// run_index.js: the front page of `aat web`, which lists the archives and keeps up with them.

const RUNS_SHOWN = 200;

function indexRow(entry) {
  const path = (entry.batch ? "/batches/" : "/runs/") + encodeURIComponent(entry.name);
  return element("tr",
    element("td", badge(entry.outcome, outcomeTone(entry.outcome))),
    element("th", {scope: "row"}, element("a", {href: path}, entry.title || entry.name),
      element("div.muted", entry.name)),
    element("td", moment(entry.timestamp)),
    element("td", entry.totals),
    element("td", entry.cases && [entry.cases.toLocaleString("en"), element("span.narrow-only", " cases")]),
    element("td", "durationMs" in entry && duration(entry.durationMs)),
    element("td", entry.outcome !== "running" &&
      element("a", {href: "/export/" + encodeURIComponent(entry.name)}, entry.batch ? ".aab" : ".aar")));
}

class RunIndex {
  constructor(index, address) {
    this.index = index;
    this.address = address;
    this.list = element("div");
    this.search = searchBox("search", "Search the runs", "Search plans, IDs and outcomes  ( / )",
      () => address.type("q", {q: this.search.value}));
    this.section = section("runs", "Runs", index.directory, element("div.filters", this.search), this.list);
    address.listen((changed) => changed("q") && this.draw(RUNS_SHOWN));
  }

  draw(atFirst) {
    const {archives} = this.index;
    const words = searchWords((this.search.value = this.address.get("q")).toLowerCase());
    const matches = archives.filter((entry) => containsWords(entry, words));
    const grid = table(["Outcome", "Run", "Started", "Passed", "Cases", "Time", "Export"], []);
    grid.classList.add("stacks");
    const more = paged(grid.querySelector("tbody"), matches, RUNS_SHOWN, indexRow, atFirst);
    const nothing = archives.length ? "No run matches." : "No runs yet. They appear here as they start.";
    fill(this.list, matches.length ? [grid, more] : element("div.card.empty", nothing));
  }

  // Keeps as many rows as were shown, and the focus on its link.
  async update() {
    if ((await fetchJson("/state")).mark === this.index.mark) return;
    this.index = await fetchJson("/index.json");
    const focused = this.list.contains(document.activeElement) && document.activeElement.href;
    this.draw(Math.max(RUNS_SHOWN, this.list.querySelectorAll("tbody tr").length));
    [...this.list.querySelectorAll("a")].find((link) => link.href === focused)?.focus({preventScroll: true});
  }
}
