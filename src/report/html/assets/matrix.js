// matrix.js: for several runs, plans down the side and layer combinations across the top.

function matrixCell(page, run) {
  const outcome = badge(run.outcome, outcomeTone(run.outcome));
  if (run.outcome === "skipped") {
    return element("div.run.skipped", {title: "Duplicate of " + run.duplicateOf}, "duplicate");
  }
  const time = element("span.muted", duration(run.durationMs));
  if (!run.id) return element("div.run", outcome, element("span.muted", run.error));
  const open = () => page.flow.show(run.index);
  return element("button.run", {click: open, title: run.error || run.id}, outcome, time);
}

function matrixSection(page) {
  const {runs} = page.report;
  if (runs.length < 2 && !page.report.batch) return null;
  const columnOf = (run) => run.layers.join(", ") || "(base)";
  const columns = [...new Set(runs.map(columnOf))];
  const plans = new Map();
  for (const run of runs) plans.set(run.plan, [...(plans.get(run.plan) || []), run]);
  const rows = [...plans].map(([plan, own]) => element("tr", element("th", {scope: "row"}, plan),
    columns.map((column) => element("td",
      own.filter((run) => columnOf(run) === column).map((run) => matrixCell(page, run))))));
  return section("matrix", "Runs", "Each plan under each combination of layers.",
    table(["Plan", ...columns], rows));
}
