// causes.js: what went wrong, worst first, each with what is needed to reproduce it.

const CHAIN_LENGTH = 12;

const FINDING_MEANINGS = {
  "server-error": "The API failed on this request.",
  "no-response": "The request was sent and no answer came.",
  "schema-violation": "The response breaks the API's own specification.",
  "accepted-invalid": "The API accepted a request that it should refuse.",
  "rejected-valid": "The API refused a request that it should accept.",
  "undocumented-status": "The specification does not list this status.",
  "throttled": "A rate limit turned the request away, so the value was not tested.",
  "not-sent": "The case could not be sent, so the value was not tested.",
  "later-error": "The API accepted this request, and a later step then failed.",
  "auth-bypass": "A write succeeded without a valid credential.",
  "other-user": "A second user reached the first user's resource.",
  "refused-but-changed": "The API refused this request but changed the resource.",
  "value-changed": "The value reads back differently from how it was sent.",
  "race": "More requests succeeded at once than succeed one after another.",
  "alive-after-delete": "The request succeeded on a resource that had been deleted.",
  "step-failed": "A step of the plan failed.",
  "cleanup-failed": "A cleanup step failed, so something may have been left behind.",
};

function setupView(page, row) {
  const steps = setupOf(page.rows, row);
  const {before, after} = probesOf(page.rows, row);
  if (steps.length + before.length + after.length === 0) return null;
  const link = (step) => element("li", element("button.chip",
    {click: () => page.browser.reveal(step), title: `${step.method || ""} ${step.url || ""}`},
    step.node, " ", statusLabel(step.status, step.grpcCode)));
  return element("div.setup", element("span.label", "setup"),
    element("ol", [...steps, ...before].slice(-CHAIN_LENGTH).map(link),
      element("li", element("span.chip.own", element("b", row.node), " ", statusLabel(row.status, row.grpcCode))),
      after.slice(-CHAIN_LENGTH).map(link)));
}

function causeBody(page, cause) {
  const row = page.rows[cause.row];
  const filter = row?.cause === cause.id ? {cause: cause.id} : {target: row?.target, verdict: cause.finding};
  const showCases = () => page.browser.show(filter, row);
  return element("div.cause-body",
    element("p", FINDING_MEANINGS[cause.finding],
      row && page.report.runs.length > 1 && element("span.muted", " In " + page.report.runs[row.run].name + ".")),
    problemsView(cause.detail.problems),
    cause.note && element("div.setup", element("span.label", "note"), element("b", cause.note)),
    row && setupView(page, row),
    messagesView(cause.detail),
    cause.later && [element("span.label", "The later step that failed"), problemsView(cause.later.problems),
      messagesView(cause.later)],
    cause.detail.curl && command("curl", cause.detail.curl),
    cause.replay && command("replay", cause.replay),
    row && element("button.link", {click: showCases}, "Show in the exchanges"));
}

function causeCard(page, cause, startOpen) {
  const tone = cause.fails ? "bad" : "warn";
  const summary = element("summary", badge(cause.finding, tone),
    element("b", cause.operation), element("code.sent", cause.sent),
    element("span.result", cause.result && "→ " + cause.result),
    element("span.marks", cause.marks.map((mark) => badge(mark, "plain")),
      element("span.muted", count(cause.count, cause.sent ? "case" : "step"))));
  const build = () => {
    if (card.children.length === 1) card.append(causeBody(page, cause));
  };
  const card = element("details.card.cause." + tone, {toggle: build, open: startOpen}, summary);
  if (startOpen) build();
  return card;
}

function causesSection(page) {
  const {causes} = page.report;
  if (!causes.length) {
    const text = page.report.outcome === "passed" ? "No step failed and no case had a finding."
      : "No step or case is to blame; the run's own message is above.";
    return section("causes", "Causes", null, element("div.card.empty", text));
  }
  const list = element("div.causes");
  const more = paged(list, causes, 25, (cause, index) => causeCard(page, cause, index === 0));
  return section("causes", "Causes", "Worst first. Cases that fail the same way are one cause.",
    list, more);
}
