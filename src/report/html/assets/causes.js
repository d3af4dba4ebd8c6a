// causes.js: what went wrong, worst first, each with what is needed to reproduce it.

const CHAIN_LENGTH = 12;
const CAUSES_SHOWN = 25;

const FINDING_MEANINGS = {
  "server-error": "The API failed on this request.",
  "no-response": "The request was sent and no answer came.",
  "schema-violation": "The response breaks the API's own specification.",
  "accepted-invalid": "The API accepted a request that it should refuse.",
  "rejected-valid": "The API refused a request that it should accept.",
  "undocumented-status": "The specification does not list this status.",
  "throttled": "A rate limit turned the request away, so the value was not tested.",
  "not-sent": "The case could not be sent, so the value was not tested.",
  "logged-crash": "The answer was no error of the server's, but its log shows a crash.",
  "later-error": "The API accepted this request, and a later step then failed.",
  "auth-bypass": "A write succeeded without a valid credential.",
  "other-user": "A second user reached the first user's resource.",
  "refused-but-changed": "The API refused this request but changed the resource.",
  "value-changed": "The value reads back differently from how it was sent.",
  "race": "More requests succeeded at once than succeed one after another.",
  "alive-after-delete": "The request succeeded on a resource that had been deleted.",
  "slow": "The input made the operation far slower than usual.",
  "step-failed": "A step of the plan failed.",
  "cleanup-failed": "A cleanup step failed, so something may have been left behind.",
};

const operationsOf = (cause) => cause.operations || [cause.operation];

function setupView(page, row) {
  const steps = setupOf(page.rows, row, page.report.operations.length > 0);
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
  const filter = row?.cause === cause.id ? {of: cause.id} : {target: row?.group, verdict: cause.finding};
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

// A failed step is known by its ID, since a plan may call one node many times.
function causeSubject(page, cause) {
  const step = cause.finding === "step-failed" && page.rows[cause.row]?.step;
  if (!step || step === cause.operation) return element("b", cause.operation);
  return element("b", step, element("span.muted", " " + cause.operation));
}

function causeCard(page, cause) {
  const tone = cause.fails ? "bad" : "warn";
  const toggle = (event) => {
    event.preventDefault();
    card.setOpen(!card.open);
    if (card.open) page.address.go({tab: "causes", cause: cause.id});
    else if (page.address.get("cause") === cause.id) page.address.amend({cause: ""});
  };
  const summary = element("summary", {click: toggle}, badge(cause.finding, tone),
    causeSubject(page, cause), element("code.sent", cause.sent),
    element("span.result", cause.result && "→ " + cause.result),
    element("span.marks", cause.marks.map((mark) => badge(mark, "plain")),
      element("span.muted", count(cause.count, cause.sent ? "case" : "step"))));
  // A browser's own search opens a card too.
  const card = element("details.card.cause." + tone,
    {"data-cause": cause.id, toggle: () => card.open && card.setOpen(true)}, summary);
  card.setOpen = (open) => {
    if (open && card.children.length === 1) card.append(causeBody(page, cause));
    card.open = open;
  };
  return card;
}

function noCausesText(outcome) {
  return {
    passed: "No step failed and no case had a finding.",
    inconclusive: "Nothing was found, but too little was tested for that to count as a pass.",
    running: "Nothing has been found so far.",
  }[outcome] || "No step or case is to blame; the run's own message is above.";
}

class Causes {
  constructor(page) {
    this.page = page;
    const {address, report: {causes, outcome}} = page;
    if (!causes.length) {
      this.section = section("causes", "Causes", null, element("div.card.empty", noCausesText(outcome)));
      return;
    }
    this.search = searchBox("cause-search", "Search the causes", "Search the causes",
      () => address.type("find", {tab: "causes", find: this.search.value, cause: ""}));
    this.operation = picker("filter-operation", "operation", "All operations",
      [...new Set(causes.flatMap(operationsOf))].sort(),
      () => address.go({tab: "causes", operation: this.operation.value, cause: ""}));
    this.total = element("span.muted", {id: "cause-count", role: "status"});
    this.body = element("div");
    this.section = section("causes", "Causes", "Worst first. Cases that fail the same way are one cause.",
      element("div.filters", {hidden: causes.length < 2}, this.search, this.operation, this.total), this.body);
    address.listen((changed, isArrival) => {
      if (changed("find", "operation") || (isArrival && changed("cause"))) this.draw();
    });
  }

  matches() {
    const {address, report, rows} = this.page;
    const {words, fitsRoute} = parseSearch(this.search.value = address.get("find"));
    const operation = this.operation.value = address.get("operation");
    return report.causes.filter((cause) => (!operation || operationsOf(cause).includes(operation)) &&
      fitsRoute(cause.detail.request) && containsWords([cause, rows[cause.row]?.step], words));
  }

  // The cause that the address names is open, or else the first.
  draw() {
    const {address, report} = this.page;
    const matches = this.matches();
    const named = matches.findIndex((cause) => cause.id === address.get("cause"));
    const list = element("div.causes");
    const more = paged(list, matches, CAUSES_SHOWN, (cause) => causeCard(this.page, cause),
      Math.max(CAUSES_SHOWN, named + 1));
    const isMissing = address.get("cause") && named < 0;
    if (!isMissing) list.children[Math.max(named, 0)]?.setOpen(true);
    fill(this.total, `${matches.length} of ${report.causes.length}`);
    fill(this.body, isMissing && element("p.notes", `The cause ${address.get("cause")} is not in this list.`),
      matches.length ? [list, more] : element("div.card.empty", "No cause matches."));
  }

  namedCard() {
    const id = this.page.address.get("cause");
    return [...this.section.querySelectorAll(".cause")].find((card) => card.dataset.cause === id);
  }
}
