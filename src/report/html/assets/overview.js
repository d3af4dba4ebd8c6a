// overview.js: the verdict and the totals at the top of the page.

function tile(number, label, tone) {
  return element("div.tile" + (tone && number ? "." + tone : ""),
    element("b", number.toLocaleString("en")), element("span", label));
}

function reachTile(operations) {
  const reached = operations.filter((operation) => operation.state === "reached").length;
  return element("a.tile", {href: "#coverage"}, element("span", "Reached "),
    element("b", reached.toLocaleString("en")), element("span", " of " + operations.length.toLocaleString("en")));
}

function overviewTiles({report, rows}) {
  const tally = (test) => exchangeCount(rows.filter(test));
  const cases = tally((row) => row.role === "case");
  const exchanges = exchangeCount(rows);
  const failing = report.causes.filter((cause) => cause.fails).length;
  const plural = (number, noun) => noun + (number === 1 ? "" : "s");
  const warnings = report.causes.length - failing;
  const steps = tally((row) => row.role === "step" || row.role === "verification");
  return element("div.tiles",
    tile(failing, plural(failing, "failing cause"), "bad"),
    tile(warnings, plural(warnings, "warning"), "warn"),
    report.runs.length > 1 && tile(report.runs.length, "runs"),
    report.operations.length ? reachTile(report.operations) : tile(steps, plural(steps, "plan step")),
    cases > 0 && tile(cases, plural(cases, "fuzz case")),
    tile(exchanges, plural(exchanges, "exchange")));
}

function overviewSection(page) {
  const {report} = page;
  const only = report.runs.length === 1 ? report.runs[0] : {};
  const facts = [moment(report.runs.find((run) => run.timestamp)?.timestamp), duration(report.durationMs),
    only.name !== report.title && only.name,
    only.environment && "environment " + only.environment, only.seed && "seed " + only.seed, report.id];
  return element("div.overview",
    element("div.verdict",
      badge(report.outcome, outcomeTone(report.outcome)), element("h1", report.title)),
    only.error && element("p.run-error." + outcomeTone(report.outcome), only.error),
    report.served && report.outcome === "running" && element("p", "This page reloads when the run ends. ",
      element("button.link", {click: () => location.reload()}, "Show what it has done since")),
    element("p.muted", facts.filter(Boolean).join("  ·  ")),
    overviewTiles(page),
    report.notes.length > 0 && element("ul.notes", report.notes.map((note) => element("li", note))));
}
