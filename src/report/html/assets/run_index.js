// run_index.js: the front page of `aat web`, which lists the archives.

function indexRow(entry) {
  const path = (entry.batch ? "/batches/" : "/runs/") + encodeURIComponent(entry.name);
  return element("tr",
    element("td", badge(entry.outcome, outcomeTone(entry.outcome))),
    element("th", {scope: "row"}, element("a", {href: path}, entry.title || entry.name),
      element("div.muted", entry.name)),
    element("td", moment(entry.timestamp)),
    element("td", entry.totals),
    element("td", entry.cases?.toLocaleString("en")),
    element("td", duration(entry.durationMs)),
    element("td", element("a", {href: "/export/" + encodeURIComponent(entry.name)},
      entry.batch ? ".aab" : ".aar")));
}

function indexPage({archives, directory}) {
  const list = element("div");
  const draw = () => {
    const needle = search.value.trim().toLowerCase();
    const matches = archives.filter((entry) => containsText(entry, needle));
    const grid = table(["Outcome", "Run", "Started", "Passed", "Cases", "Time", "Export"], []);
    const more = paged(grid.querySelector("tbody"), matches, 200, indexRow);
    const nothing = archives.length ? "No run matches." : "No runs yet. Run a plan, then reload this page.";
    fill(list, matches.length ? [grid, more] : element("div.card.empty", nothing));
  };
  const search = element("input", {type: "search", id: "search", input: draw,
    "aria-label": "Search the runs", placeholder: "Search plans, IDs and outcomes  ( / )"});
  draw();
  return section("runs", "Runs", directory, element("div.filters", search), list);
}
