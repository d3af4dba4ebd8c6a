// coverage.js: steps and their fields against outcomes, with what was never tried left in view.

const MODES = ["positive", "negative", "edge"];
const FIELDS_SHOWN_UNFOLDED = 40;

function coverageCells(page, cases, verdicts, filter) {
  const byVerdict = groupRows(cases, (row) => row.verdict);
  const modes = MODES.map((mode) => {
    const tried = cases.some((row) => row.mode?.endsWith(mode));
    const label = `${mode} values ${tried ? "tried" : "not tried"}`;
    return element("span.mode" + (tried ? ".tried" : ""),
      {title: label, role: "img", "aria-label": label}, mode[0].toUpperCase());
  });
  const cells = verdicts.map((verdict) => {
    const matching = byVerdict.get(verdict);
    if (!matching) return element("td.cell.muted", "·");
    const tone = toneOf(matching.find((row) => row.failed) || matching[0]);
    const click = () => page.browser.show({...filter, verdict});
    return element("td.cell", element("button." + tone,
      {click, "aria-label": `${filter.field || filter.target}: ${matching.length} ${verdict}`},
      matching.length.toLocaleString("en")));
  });
  return [element("td.modes", modes), cells];
}

function untriedCell(verdicts, text) {
  return element("td.untried", {colspan: verdicts.length + 1}, element("span", text));
}

function fieldRows(page, target, verdicts) {
  const fields = groupRows(target.cases, (row) => row.field);
  // Deep fuzzing names a field by its place in the request, as in body.quantity.
  const tried = new Set([...fields.keys()].flatMap((field) => field.split(".")));
  for (const row of target.cases) tried.add(row.input);
  const untried = target.inputs.filter((input) => !tried.has(input));
  const label = (field) => element("th.field", {scope: "row"}, field);
  return [
    ...[...fields].map(([field, cases]) => element("tr", label(field),
      coverageCells(page, cases, verdicts, {target: target.id, field}))),
    ...untried.map((input) => element("tr", label(input), untriedCell(verdicts, "not tried"))),
  ];
}

function targetRows(page, target, verdicts, unfolded) {
  if (!target.cases.length) {
    return element("tr.target", element("th.idle", {scope: "row"}, target.id),
      untriedCell(verdicts, target.reason || "not fuzzed"));
  }
  let fields = unfolded ? fieldRows(page, target, verdicts) : null;
  const toggle = () => {
    const open = button.getAttribute("aria-expanded") !== "true";
    button.setAttribute("aria-expanded", open);
    fields = fields || fieldRows(page, target, verdicts);
    if (open) heading.after(...fields);
    else fields.forEach((row) => row.remove());
  };
  const button = element("button.fold", {click: toggle, "aria-expanded": String(unfolded)}, target.id);
  const warning = target.reason && element("div.reason", {title: target.reason}, target.reason);
  const heading = element("tr.target", element("th", {scope: "row"}, button, warning),
    coverageCells(page, target.cases, verdicts, {target: target.id}));
  return [heading, fields];
}

function coverageTargets(page, cases) {
  const targets = new Map();
  const add = (id, facts) => targets.set(id, {id, inputs: [], cases: [], ...targets.get(id), ...facts});
  for (const row of page.rows) if (row.role === "step") add(row.step, {inputs: row.inputs || []});
  for (const [id, own] of groupRows(cases, (row) => row.target)) add(id, {cases: own});
  for (const {operation, reason} of page.report.untried) add(operation, {reason});
  return [...targets.values()];
}

function coverageSection(page) {
  const cases = page.rows.filter((row) => row.role === "case");
  if (!cases.length && !page.report.untried.length) return null;
  const seen = new Set(cases.map((row) => row.finding));
  const verdicts = ["accepted", "refused", ...Object.keys(FINDING_MEANINGS).filter((name) => seen.has(name))];
  const unfolded = new Set(cases.map((row) => row.target + " " + row.field)).size <= FIELDS_SHOWN_UNFOLDED;
  const rows = coverageTargets(page, cases).map((target) =>
    targetRows(page, target, verdicts, unfolded || target.cases.some((row) => row.failed)));
  const grid = table(["Step and field", "Tried", ...verdicts], rows);
  grid.classList.add("coverage");
  return section("coverage", "Coverage",
    "Cases by field and outcome. P, N and E are positive, negative and edge values.", grid);
}
