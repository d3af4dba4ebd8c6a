// coverage.js: steps and their fields against outcomes, with what was never tried left in view.

const MODES = ["positive", "negative", "edge"];
const FIELDS_SHOWN_UNFOLDED = 40;
const FAILING_SHOWN_UNFOLDED = 10;
const LEVEL_HEADINGS = 6; // With more outcomes than this, their headings stand upright.

function coverageCells(page, cases, verdicts, filter) {
  const byVerdict = groupRows(cases, (row) => row.verdict);
  const modes = MODES.map((mode) => {
    const tried = cases.some((row) => wasTried(row) && row.mode?.endsWith(mode));
    const label = `${mode} values ${tried ? "tried" : "not tried"}`;
    return element("span.mode" + (tried ? ".tried" : ""),
      {title: label, role: "img", "aria-label": label}, mode[0].toUpperCase());
  });
  const cells = verdicts.map((verdict) => {
    const matching = byVerdict.get(verdict);
    if (!matching) return element("td.cell.none.muted", "·");
    const tone = toneOf(matching.find((row) => row.failed) || matching[0]);
    const click = () => page.browser.show({...filter, verdict});
    return element("td.cell", element("button." + tone,
      {click, "aria-label": `${filter.field || filter.target}: ${exchangeCount(matching)} ${verdict}`},
      exchangeCount(matching).toLocaleString("en"), element("span.narrow-only", " " + verdict)));
  });
  return [element("td.modes", modes), cells];
}

// Hatched, unless there is a reason to read.
function untriedCell(verdicts, text, hasReason) {
  return element("td.untried", {colspan: verdicts.length + 1}, element(hasReason ? "span.explained" : "span", text));
}

// Says so if none of the cases was tried.
function untriedRemark(cases) {
  if (cases.some(wasTried)) return null;
  const findings = [...new Set(cases.map((row) => row.finding.replace("-", " ")))];
  return element("div.reason", "not tried: every case was " + findings.join(" or "));
}

function routeView({method, path}) {
  return method && element("div.route", method, " ", path);
}

function reachView({state, reason, needs}) {
  const label = {reached: "reached, but got no case", unreached: "not reached", skipped: "skipped"}[state];
  return [element("b", label || "not fuzzed"), reason && ": " + reason, needs && element("div", "needs " + needs)];
}

function fieldRows(page, target, verdicts) {
  const fields = groupRows(target.cases, (row) => row.field);
  // Deep fuzzing names a field by its place in the request, as in body.quantity.
  const tried = new Set([...fields.keys()].flatMap((field) => field.split(".")));
  for (const row of target.cases) tried.add(row.input);
  const untried = target.untried || (target.combined ? [] : target.inputs.filter((input) => !tried.has(input)));
  const combined = target.combined || [];
  const label = (field, remark) => element("th.field", {scope: "row"}, field, remark);
  return [
    ...[...fields].map(([field, cases]) => element("tr", label(field, target.cases.some(wasTried) && untriedRemark(cases)),
      coverageCells(page, cases, verdicts, {target: target.id, field}))),
    ...combined.map((field) => element("tr", label(field),
      untriedCell(verdicts, "tried only together with other fields", true))),
    ...untried.map((input) => element("tr", label(input), untriedCell(verdicts, "not tried"))),
  ];
}

function targetRows(page, target, verdicts, unfolded) {
  if (!target.cases.length) {
    return element("tr.target", element("th.idle", {scope: "row"}, target.id, routeView(target)),
      untriedCell(verdicts, reachView(target), target.reason));
  }
  let fields = unfolded ? fieldRows(page, target, verdicts) : null;
  const toggle = () => {
    const open = button.getAttribute("aria-expanded") !== "true";
    button.setAttribute("aria-expanded", open);
    fields = fields || fieldRows(page, target, verdicts);
    if (open) (unreached || heading).after(...fields);
    else fields.forEach((row) => row.remove());
  };
  const button = element("button.fold", {click: toggle, "aria-expanded": String(unfolded)}, target.id);
  const heading = element("tr.target",
    element("th", {scope: "row"}, button, routeView(target), untriedRemark(target.cases)),
    coverageCells(page, target.cases, verdicts, {target: target.id}));
  // An operation that was not reached may still have had cases, for the refusals that it gave.
  const unreached = target.state === "unreached" &&
    element("tr.remark", element("td"), untriedCell(verdicts, reachView(target), true));
  return [heading, unreached, fields];
}

// The steps of a plan, in their order; or the operations of a spec: those that failed, the others
// with cases, and then those that a user can do something about.
function coverageTargets({report, rows}, cases) {
  const targets = new Map();
  const add = (id, facts) => targets.set(id, {id, inputs: [], cases: [], ...targets.get(id), ...facts});
  const isFromSpec = report.operations.length > 0;
  for (const operation of report.operations) add(operation.operation, operation);
  for (const row of rows) {
    const id = isFromSpec ? row.node : row.step;
    if (row.role === "step" && (!isFromSpec || targets.has(id))) add(id, {inputs: row.inputs || []});
  }
  for (const [id, own] of groupRows(cases, (row) => row.group)) add(id, {cases: own});
  const all = [...targets.values()];
  const rank = (target) => (target.cases.some((row) => row.failed) ? -2 : target.cases.length ? -1 :
    ["unreached", "skipped", "reached"].indexOf(target.state));
  return isFromSpec ? all.sort((a, b) => rank(a) - rank(b)) : all;
}

function reachSummary(targets) {
  const tally = (test) => targets.filter(test).length;
  const reached = tally((target) => target.state === "reached").toLocaleString("en");
  const parts = [
    [tally((target) => target.state === "reached" && !target.cases.some(wasTried)), "of those had no case tried"],
    [tally((target) => target.state === "unreached"), "not reached"],
    [tally((target) => target.state === "skipped"), "skipped"],
  ].filter(([number]) => number).map(([number, what]) => ` · ${number.toLocaleString("en")} ${what}`);
  return element("p.reach",
    element("b", `Reached ${reached} of ${count(tally((target) => target.state), "operation")}`), parts);
}

function coverageSection(page) {
  const cases = page.rows.filter((row) => row.role === "case");
  const isFromSpec = page.report.operations.length > 0;
  if (!cases.length && !isFromSpec) return null;
  const seen = new Set(cases.map((row) => row.finding).filter(Boolean));
  const known = Object.keys(FINDING_MEANINGS).filter((name) => seen.has(name));
  const verdicts = [...new Set(["accepted", "refused", ...known, ...seen])];
  const unfolded = new Set(cases.map((row) => row.group + " " + row.field)).size <= FIELDS_SHOWN_UNFOLDED;
  const targets = coverageTargets(page, cases);
  const failing = new Set(targets.filter((target) => target.cases.some((row) => row.failed))
    .slice(0, FAILING_SHOWN_UNFOLDED));
  const rows = targets.map((target) => targetRows(page, target, verdicts, unfolded || failing.has(target)));
  const headings = verdicts.map((verdict) => element("span", verdict));
  const grid = table([(isFromSpec ? "Operation" : "Step") + " and field", "Tried", ...headings], rows);
  grid.classList.add("coverage", "stacks");
  grid.classList.toggle("upright", verdicts.length > LEVEL_HEADINGS);
  return section("coverage", "Coverage",
    "Cases by field and outcome. P, N and E are positive, negative and edge values.",
    isFromSpec && reachSummary(targets), grid);
}
