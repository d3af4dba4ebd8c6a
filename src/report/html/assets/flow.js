// flow.js: a run's steps in order, with what feeds what and where the time went.

const FLOW_ROW_HEIGHT = 30;
const TONE_MEANINGS = {good: "accepted", plain: "refused", warn: "warning", bad: "failing"};
const FLOW_CLEANUPS_SHOWN = 8; // Past it, one stands for each node.
const FLOW_WIRES_WIDTH = 84;

// An arc from each step to each later step that reads one of its outputs.
function wiresView(steps) {
  const positions = new Map(steps.map((step, position) => [step.step, position]));
  const middle = (position) => (position + 0.5) * FLOW_ROW_HEIGHT;
  const x = FLOW_WIRES_WIDTH - 12;
  const wires = steps.flatMap((step, to) => (step.reads || []).map((source) => {
    const from = positions.get(source);
    if (from === undefined || from >= to) return null;
    const bend = x - 88 * (to - from) / (to - from + 3);
    const d = `M${x},${middle(from)} C${bend},${middle(from)} ${bend},${middle(to)} ${x},${middle(to)}`;
    return shape("path", {d});
  }));
  const dots = steps.map((step, position) =>
    shape("circle", {cx: x, cy: middle(position), r: 5, class: step.isSkipped ? "plain" : toneOf(step)}));
  const height = steps.length * FLOW_ROW_HEIGHT;
  return shape("svg", {width: FLOW_WIRES_WIDTH, height, "aria-hidden": "true"}, wires, dots);
}

function caseTally(cases) {
  if (!cases) return element("span");
  const parts = Object.keys(TONE_MEANINGS).map((tone) => {
    const share = exchangeCount(cases.filter((row) => toneOf(row) === tone));
    return share > 0 && element("i." + tone, {style: `flex:${share}`, title: `${share} ${TONE_MEANINGS[tone]}`});
  });
  return element("span.tally", element("span.stack", parts), count(exchangeCount(cases), "case"));
}

function flowChart(page, steps, casesByTarget) {
  // A step that took under a millisecond still gets a sliver of the axis.
  const span = (step) => (step.isSkipped ? 0 : Math.max(step.ms, 0.5));
  const total = steps.reduce((sum, step) => sum + span(step), 0);
  let elapsed = 0;
  const lines = steps.map((step) => {
    if (step.isSkipped) {
      return element("div.flow-step.skipped", element("span.name", step.step), element("span", step.note));
    }
    const style = `left:${100 * elapsed / total}%;width:${100 * span(step) / total}%`;
    elapsed += span(step);
    const title = step.reads ? "Reads " + step.reads.join(", ") : null;
    return element("button.flow-step", {click: () => page.browser.reveal(step), title},
      element("span.name", step.step, step.role !== "step" && element("span.muted", " " + step.role)),
      statusLabel(step.status, step.grpcCode),
      element("span.track", element("i." + (step.failed ? "bad" : step.role), {style})),
      element("span.time", duration(step.ms)), caseTally(casesByTarget.get(step.step)));
  });
  return element("div.card.flow", wiresView(steps), element("div.flow-steps", lines));
}

function flowView(page, runIndex) {
  const own = page.rows.filter((row) => row.run === runIndex);
  const casesByTarget = groupRows(own.filter((row) => row.role === "case"), (row) => row.target);
  const steps = own.filter((row) => row.role === "step" || row.role === "verification");
  const planned = new Set(steps.map((step) => step.step));
  const cleanup = own.filter((row) => row.role === "cleanup");
  const ownCleanup = cleanup.filter((row) =>
    (!row.cleanupFor || planned.has(row.cleanupFor)) && planned.add(row.step));
  const copies = exchangeCount(own.filter((row) => row.role === "setup" || row.role === "probe"));
  const otherCleanup = exchangeCount(cleanup) - ownCleanup.length;
  const shownCleanup = ownCleanup.length <= FLOW_CLEANUPS_SHOWN ? ownCleanup
    : [...groupRows(ownCleanup, (row) => row.node + row.verdict).values()].map(([first]) => first);
  const run = page.report.runs[runIndex];
  const note = run?.outcome === "running" ? "not yet run" : "skipped";
  const ran = new Set(steps.map((step) => step.step));
  const skipped = (run?.planned || []).filter((id) => !ran.has(id)).map((step) => ({step, note, isSkipped: true}));
  if (!steps.length && !skipped.length) return element("div.card.empty", "No step ran.");
  return [
    flowChart(page, [...steps, ...skipped, ...shownCleanup], casesByTarget),
    casesByTarget.size > 0 && element("p.muted.footnote",
      element("span", `Besides its cases, fuzzing sent ${count(copies, "request")} to set up and check them, `,
        `and ${count(otherCleanup, "request")} to clean up.`),
      Object.entries(TONE_MEANINGS).map(([tone, meaning]) => element("span.key", element("i.dot." + tone), meaning))),
  ];
}

class Flow {
  constructor(page) {
    this.page = page;
    const runs = page.report.runs.filter((run) => run.id);
    const options = runs.map((run) => element("option", {value: run.index}, `${run.name}: ${run.outcome}`));
    this.picker = element("select",
      {"aria-label": "Run", change: () => page.address.go({tab: "flow", flow: this.picker.value})}, options);
    this.chart = element("div");
    this.section = section("flow", "Flow", "Arcs show which step feeds which; bars show the time.",
      runs.length > 1 && element("div.filters", this.picker), this.chart);
    const usual = runs.find((run) => run.outcome !== "passed") || runs[0];
    page.address.listen((changed) => {
      if (changed("flow")) this.draw((page.report.runs[page.address.get("flow")] || usual)?.index);
    });
  }

  draw(runIndex) {
    this.picker.value = runIndex;
    fill(this.chart, flowView(this.page, runIndex));
  }

  show(runIndex) {
    this.page.address.go({tab: "flow", flow: String(runIndex)});
    this.section.scrollIntoView();
    this.picker.focus({preventScroll: true});
  }
}
